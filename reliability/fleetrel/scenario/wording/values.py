"""Single values in words, and a phrase for any key that has none of its own."""

import math
from collections.abc import Iterator
from typing import Any

from fleetrel.scenario.values import schedule
from fleetrel.scenario.values.fields import Section
from fleetrel.scenario.values.measures import Measure
from fleetrel.scenario.values.natures import UP_TO_ONE, Nature, keys_of, walk
from fleetrel.scenario.values.units import Quantity


def other_keys(section: Section, said: str = "") -> Iterator[str]:
    """A phrase for each key that is written, but for those in `said`, which has spaces between them."""
    for name, key in keys_of(type(section)).items():
        if name in section.model_fields_set and name not in said.split():
            for path, nature, value in walk(getattr(section, name), name.replace("_", " "), key.nature):
                yield f"{path.replace('.', ' ')} {in_words(nature, value)}"


def in_words(nature: Nature, value: Any) -> str:
    if isinstance(value, Measure):
        return about(value)
    if isinstance(value, schedule.Schedule):
        return schedule.describe(value)
    if value and isinstance(value, tuple):
        return (" or " if isinstance(value[0], Quantity) else ", ").join(in_words(nature, each) for each in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return percent(value) if nature in UP_TO_ONE else money(value)
    return written(value)


def written(value: object) -> str:
    """A setting's value, much as a file would give it."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {written(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(written, value)) + "]"
    return "none" if value is None else getattr(value, "__name__", None) or str(value)


def figure(value: float) -> str:
    """To four significant digits."""
    decimals = max(3 - math.floor(math.log10(abs(value))), 0) if value else 0
    text = f"{float(f'{value:.4g}'):,.{min(decimals, 12)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def money(value: float) -> str:
    return f"{value:,.12g}"


def percent(share: float) -> str:
    return f"{100 * share:.4g}%"


def amount(measure: Measure, value: float) -> str:
    return f"{figure(value / measure.unit.size)}\u00a0{measure.unit.name}"


def mean(measure: Measure) -> str:
    return amount(measure, measure.mean)


def about(measure: Measure) -> str:
    return mean(measure) if measure.sensor.fixed else f"{mean(measure)} on average"


def limit_in_words(limit: tuple[Quantity, ...]) -> str:
    return " or ".join(map(str, limit)) or "never"
