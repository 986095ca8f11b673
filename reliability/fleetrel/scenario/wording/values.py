"""Single values in words, and a phrase for any key that has none of its own."""

from collections.abc import Iterable, Iterator, Sequence, Set
from typing import Any

from fleetrel.scenario.values import schedule
from fleetrel.scenario.values.fields import WeeklyHours
from fleetrel.scenario.values.measures import Measure, Price
from fleetrel.scenario.values.natures import UP_TO_ONE, Nature, keys_of, walk
from fleetrel.scenario.values.section import Section
from fleetrel.scenario.values.units import DAY, ON_TIME, WEEK, Quantity, Unit
from fleetrel.text import significant

_DAY_NAMES = [day[:3].title() for day in schedule.DAYS]


def other_keys(section: Section, said: str = "") -> Iterator[str]:
    """A phrase for each key that is written, but for those in `said`, which has spaces between them."""
    for name, key in keys_of(type(section)).items():
        if name in section.model_fields_set and name not in said.split():
            for path, nature, value in walk(getattr(section, name), name.replace("_", " "), key.nature):
                yield f"{path.replace('.', ' ')} {in_words(nature, value)}"


def in_words(nature: Nature, value: Any) -> str:
    """Any key's value, worded by its type and its nature."""
    if isinstance(value, Measure):
        return about(value)
    if isinstance(value, schedule.Schedule):
        return schedule_in_words(value)
    if value and isinstance(value, tuple):
        return (" or " if isinstance(value[0], Quantity) else ", ").join(in_words(nature, item) for item in value)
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
    return significant(value, 4)


def money(value: float) -> str:
    """An amount, or the mean of a price's law."""
    return f"{figure(value)} on average" if isinstance(value, Price) and value.sensor else f"{value:,.12g}"


def percent(share: float) -> str:
    return f"{100 * share:.4g}%"


def amount(measure: Measure, value: float) -> str:
    """A value in km or hours, given in a measure's own unit."""
    number = figure(value / measure.unit.size)
    return f"{number}\u00a0{measure.unit.name.removesuffix('s') if number == '1' else measure.unit.name}"


def mean(measure: Measure) -> str:
    return amount(measure, measure.mean)


def about(measure: Measure) -> str:
    """A measure's mean, said to be one unless it is a constant."""
    return mean(measure) if measure.sensor.fixed else f"{mean(measure)} on average"


def quantity(value: Quantity) -> str:
    return f"{value.number:,.12g} {str(value).partition(' ')[2]}"


def rate(value: Quantity) -> str:
    """As in `0.7 per mi`."""
    return f"{value.number:,.12g} per {value.unit.name.removesuffix('s')}"


def clock_of(unit: Unit) -> str:
    """Said only where it could be mistaken, as 48 h and 2 days differ."""
    return f" on the {unit.clock.value}" if unit.clock in ON_TIME and unit.size <= WEEK else ""


def limit_in_words(limit: tuple[Quantity, ...]) -> str:
    """As in `10,000 km or 3 months`."""
    return " or ".join(quantity(age) + clock_of(age.unit) for age in limit) or "never"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def span_of(counts: Sequence[int]) -> str:
    """As in `3 to 5`, or `4` where all are alike."""
    return f"{min(counts)} to {max(counts)}" if min(counts) < max(counts) else str(counts[0])


def ranges(places: Set[int], names: Sequence[str]) -> str:
    """Days or months, as in `Mon-Wed, Fri`. A range may wrap round."""
    count, found = len(names), []
    for first in sorted(place for place in places if (place - 1) % count not in places):
        last = next(place for place in range(first, first + count) if (place + 1) % count not in places) % count
        found.append(names[first] if first == last else f"{names[first]}-{names[last]}")
    return ", ".join(found) or f"{names[0]}-{names[-1]}"


def _days_and_hours(days: Set[int], minutes: Iterable[tuple[int, int]]) -> str:
    def clock(minute: int) -> str:
        return "{:02}:{:02}".format(*divmod(minute - 24 * 60 * (minute > 24 * 60), 60))

    return f"{ranges(days, _DAY_NAMES)} " + " and ".join(f"{clock(start)}-{clock(end)}" for start, end in minutes)


def weekly_hours(section: WeeklyHours) -> str:
    """As in `Mon-Fri 06:00-14:00`."""
    return _days_and_hours(section.days, section.hours)


def schedule_in_words(hours: schedule.Schedule) -> str:
    """By days and hours where all its days are alike, and else by its mean day."""
    if hours.always:
        return "always"
    week = f"{hours.weekly_hours:g} h a week"
    for day in sorted(hours.weekdays):
        own = [(start - day * DAY, end - day * DAY) for start, end in hours.windows if start // DAY == day]
        minutes = [(round(60 * start), round(60 * end)) for start, end in own if end - start <= DAY]
        if schedule.on_days(hours.weekdays, minutes) == hours:
            return f"{_days_and_hours(hours.weekdays, minutes)} ({week})"
    return f"{week} ({ranges(hours.weekdays, _DAY_NAMES)}, {hours.weekly_hours / hours.days:.4g} h on a mean day)"
