"""Estimates and intervals, from arrays. Nothing here knows what a scenario is."""
