"""Screens, actions, results and errors. No I/O."""
