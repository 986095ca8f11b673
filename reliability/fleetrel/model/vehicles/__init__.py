"""Vehicles that are up: their duties, their past and their retirement."""
