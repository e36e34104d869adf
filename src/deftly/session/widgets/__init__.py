"""Controls that take several actions to work. Each mechanism is for a kind of widget, and names no library."""
