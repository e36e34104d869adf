"""Measure the reading of screenshots."""
