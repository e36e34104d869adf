"""Ways to reach a screen. They never import one another."""
