"""Measure the desktop device."""
