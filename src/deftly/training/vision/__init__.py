"""Train the element detector, the icon namer and the script reader."""
