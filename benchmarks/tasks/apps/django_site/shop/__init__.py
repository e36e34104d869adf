"""Products, tags and orders."""
