"""The flags that a build fixes."""

CHECK_BOUNDS = "fleetrel_checks_bounds"
"""Whether each index is checked. The tests have it on; it would cost users' runs about a sixth."""
FEATURES = "fleetrel_has_features"
"""Whether the code behind `Feature` flags is kept."""
