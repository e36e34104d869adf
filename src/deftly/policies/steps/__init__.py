"""Carry out steps with the step model. Meaning is learned; the mechanics here are code."""
