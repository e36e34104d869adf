"""Admin pages and REST endpoints for the models of django_site.py. `tables` maps a model to its columns."""

from django.contrib import admin
from django.contrib.auth.models import Group, User


def named(columns, *kinds):
    return [name for name, column in columns.items() if column.kind in kinds]


@admin.action(description="Flag selected %(verbose_name_plural)s for review")
def flag(model_admin, request, queryset):
    model_admin.message_user(request, f"{queryset.count()} flagged for review.")


def register_admins(tables, flavour):
    theme = admin
    if flavour == "unfold":
        from unfold import admin as theme

        # Unfold styles only the admins that inherit from its own.
        for model in (User, Group):
            stock = type(admin.site.get_model_admin(model))
            admin.site.unregister(model)
            admin.site.register(model, type(stock.__name__, (stock, theme.ModelAdmin), {}))
    for model, columns in tables.items():
        names = list(columns)
        children = [relation.related_model for relation in model._meta.related_objects]
        inlines = [{"model": child, "extra": 1, "exclude": named(tables[child], "note")} for child in children]
        admin.site.register(
            model,
            theme.ModelAdmin,
            list_display=[name for name in names if columns[name].kind != "note"],
            list_filter=named(columns, "choice", "bool", "date"),
            list_editable=[] if children else named(columns, "choice", "bool"),
            list_per_page=15,
            search_fields=names[:1],
            date_hierarchy=next(iter(named(columns, "date")), None),
            actions=[flag],
            fieldsets=[("Basics", {"fields": names[:2]}), ("Details", {"fields": names[2:]})],
            inlines=[type("Inline", (theme.TabularInline,), options) for options in inlines],
        )


def rest_urls(tables):
    from rest_framework import routers, serializers, viewsets

    router = routers.DefaultRouter()
    for model, columns in tables.items():
        meta = type("Meta", (), {"model": model, "fields": "__all__"})
        options = {
            "queryset": model.objects.all(),
            "serializer_class": type("Serializer", (serializers.HyperlinkedModelSerializer,), {"Meta": meta}),
            "filterset_fields": named(columns, "choice", "bool", "ref"),
        }
        router.register(model._meta.model_name, type(f"{model.__name__}ViewSet", (viewsets.ModelViewSet,), options))
    return router.urls
