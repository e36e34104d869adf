"""Whatever decides on actions. Policies never import one another."""
