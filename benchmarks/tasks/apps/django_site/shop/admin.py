"""The shop's pages, made of stock admin options."""

from django.contrib import admin

from .models import Order, Product, Tag


@admin.register(Tag)
class TagAdmin(admin.ModelAdmin):
    list_display = ("name", "featured")
    search_fields = ("name",)


@admin.register(Product)
class ProductAdmin(admin.ModelAdmin):
    list_display = ("name", "sku", "category", "price", "stock", "available")
    list_editable = ("stock",)
    list_filter = ("category", "available")
    search_fields = ("name", "sku")
    autocomplete_fields = ("tags",)


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    list_display = ("number", "customer", "product", "quantity", "total", "status")
    list_filter = ("status", "delivery")
    list_per_page = 10
    search_fields = ("number", "customer")
    radio_fields = {"delivery": admin.HORIZONTAL}  # noqa: RUF012
    actions = ("mark_shipped",)

    @admin.action(description="Mark selected orders as shipped")
    def mark_shipped(self, request, queryset):
        self.message_user(request, f"{queryset.update(status='shipped')} orders were marked as shipped.")
