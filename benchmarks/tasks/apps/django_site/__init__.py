"""Django's stock admin over its own users and a small shop."""
