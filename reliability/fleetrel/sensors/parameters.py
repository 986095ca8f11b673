"""A law's parameters: how a scenario file reads each, and the ways in which they may be given."""

import math
from collections.abc import Sequence
from typing import Annotated

from fleetrel.errors import SensorError

Amount = Annotated[float, "amount"]
"""Marks a law's parameter that carries a unit in a scenario file. It arrives in km or hours."""
Rate = Annotated[float, "rate"]
"""Marks a law's parameter that is written like `2 per 1000 h` in a scenario file. It arrives per km or per hour."""
Share = Annotated[float, "share"]
"""Marks a law's parameter that may be written as a percentage."""


def require_positive(**parameters: float) -> None:
    for name, value in parameters.items():
        if not 0 < value < math.inf:
            raise SensorError(f"{name} must be above 0, not {value:g}")


def given_as(forms: Sequence[str], signed: Sequence[str] = (), /, **parameters: float | None) -> dict[str, float]:
    """The parameters that were given, which must be positive and make up one of the forms, such as "mean and cv".

    Those named in `signed` may be any finite number. A `cv` is returned as the `sd` that it stands for.
    """
    given = {name: value for name, value in parameters.items() if value is not None}
    if not any(given.keys() == set(form.split(" and ")) for form in forms):
        raise SensorError(f"give {', or '.join(forms)}")
    require_positive(**{name: value for name, value in given.items() if not (name in signed and math.isfinite(value))})
    if "cv" in given:
        require_positive(mean=given["mean"])
        given["sd"] = given.pop("cv") * given["mean"]
    return given
