"""Fitted laws in the scenario format."""
