"""Chromium, through Playwright and our own page script."""
