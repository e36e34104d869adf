"""The shop's tables."""

from django.db import models


def choices(*names):
    return [(name.lower(), name) for name in names]


class Tag(models.Model):
    name = models.CharField(max_length=40, unique=True)
    featured = models.BooleanField(default=False)

    class Meta:
        ordering = ("name",)

    def __str__(self):
        return self.name


class Product(models.Model):
    name = models.CharField(max_length=80)
    sku = models.CharField("SKU", max_length=12, unique=True)
    category = models.CharField(max_length=12, choices=choices("Kitchen", "Garden", "Office"))
    price = models.DecimalField(max_digits=7, decimal_places=2)
    stock = models.PositiveIntegerField(default=0)
    available = models.BooleanField(default=True)
    description = models.TextField(blank=True)
    tags = models.ManyToManyField(Tag, blank=True)

    class Meta:
        ordering = ("name",)

    def __str__(self):
        return self.name


class Order(models.Model):
    number = models.PositiveIntegerField(unique=True)
    customer = models.CharField(max_length=80)
    product = models.ForeignKey(Product, on_delete=models.PROTECT)
    quantity = models.PositiveIntegerField(default=1)
    total = models.DecimalField(max_digits=8, decimal_places=2)
    status = models.CharField(max_length=12, choices=choices("New", "Paid", "Shipped", "Cancelled"), default="new")
    delivery = models.CharField(max_length=12, choices=choices("Standard", "Express", "Pickup"), default="standard")
    gift_wrap = models.BooleanField(default=False)
    note = models.TextField(blank=True)

    class Meta:
        ordering = ("number",)

    def __str__(self):
        return f"Order {self.number}"
