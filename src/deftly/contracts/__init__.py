"""What devices and policies promise, and how two screens differ."""
