"""Tokens and speed on saved pages, beside agent-browser and browser-use."""
