"""The flags that each build fixes, so that LLVM can drop the code behind those that are off."""

PREFIX, ALWAYS = "fleetrel.", ".always"
CHECK_BOUNDS = f"{PREFIX}check_bounds"
"""Whether indices and ints are checked for being too large. The tests have it on; it costs up to a tenth."""


def feature_switch(field: str) -> str:
    return f"{PREFIX}{field}"


def always(switch: str) -> str:
    """The switch that is on where every record has the feature, so that no flag need be read."""
    return f"{switch}{ALWAYS}"
