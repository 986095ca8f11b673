"""Each section of a scenario in words."""
