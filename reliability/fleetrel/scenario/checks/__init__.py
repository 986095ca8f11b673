"""Checks that look at a whole scenario."""
