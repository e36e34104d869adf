"""From pixels to elements."""
