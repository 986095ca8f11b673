"""Weekly schedules: when vehicles run, and when the workshop is open."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

from fleetrel.errors import InputError, suggest
from fleetrel.scenario.problems import Problem, Problems
from fleetrel.scenario.values.units import DAY, WEEK, Clock, Unit, shown

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_RUSSIAN_DAYS = ("пн", "вт", "ср", "чт", "пт", "сб", "вс")
_MINUTES_A_DAY = 24 * 60
_DASH = r"\s*(?:[-–—]|\bto\b)\s*"
_TIME = r"([0-9]{1,2})(?:(?:[:.]|(?<=[0-9]{2}))([0-5][0-9]))? ?(?:([ap])\.?m\.?)?"
_SETS_OF_DAYS = {"weekdays": "mon-fri", "weekends": "sat-sun", "daily": "mon-sun", "every day": "mon-sun"}

Window = tuple[float, float]
T = TypeVar("T")


@dataclass(frozen=True)
class Schedule:
    """Hours that come round every week."""

    windows: tuple[Window, ...]
    """Hours from Monday 00:00, in order, apart from each other, and cut at the end of the week."""
    weekdays: frozenset[int]
    """The days that it names, from 0 for Monday."""

    @property
    def days(self) -> int:
        return len(self.weekdays)

    @cached_property
    def weekly_hours(self) -> float:
        return sum(end - start for start, end in self.windows)

    @property
    def always(self) -> bool:
        return self.windows == ((0.0, WEEK),)

    def overlap(self, other: "Schedule") -> "Schedule":
        """The hours that it shares with another, on its own days."""
        starts, ends = [start for start, _ in other.windows], [end for _, end in other.windows]
        windows = [
            (max(start, other_start), min(end, other_end))
            for start, end in self.windows
            for other_start, other_end in other.windows[bisect_right(ends, start) : bisect_left(starts, end)]
        ]
        return Schedule(tuple(windows), self.weekdays)

    def hours_in(self, unit: Unit) -> float:
        """Its hours in a working day, week, month or year. Shorter units are what they are."""
        if unit.clock is not Clock.CALENDAR:
            return unit.size
        return self.weekly_hours / self.days if unit.size == DAY else self.weekly_hours * unit.size / WEEK


ALWAYS = Schedule(((0.0, WEEK),), frozenset(range(7)))


def parse_schedule(value: object) -> Schedule:
    """Read always, or days and hours, or a list of those."""
    if isinstance(value, str) and value.strip().casefold() in ("always", "24/7"):
        return ALWAYS
    entries: Sequence[Any] = value if isinstance(value, list | tuple) else [value]
    if not entries or not all(isinstance(entry, Mapping) and entry for entry in entries):
        raise InputError('expected always, or {days: mon-fri, hours: "08:00-18:00"}, or a list of those')
    problems, parts = Problems(), []
    for index, entry in enumerate(entries):
        with problems.at(*([index] if entries is value else [])):
            parts.append(_parse_entry(entry))
    problems.raise_any()
    return union(parts)


def on_days(days: frozenset[int], hours: Iterable[tuple[int, int]]) -> Schedule:
    """The same windows, each a first and a last minute, on each of some days."""
    spans = [(day * _MINUTES_A_DAY + start, day * _MINUTES_A_DAY + end) for start, end in hours for day in days]
    return Schedule(_merge(spans), days)


def union(schedules: Iterable[Schedule]) -> Schedule:
    """The hours that any of some schedules has."""
    parts = list(schedules)
    minutes = [(round(60 * start), round(60 * end)) for part in parts for start, end in part.windows]
    return Schedule(_merge(minutes), frozenset(day for part in parts for day in part.weekdays))


def pieces(items: Sequence[tuple[Schedule, T]]) -> Iterator[tuple[float, float, list[T]]]:
    """The week cut wherever a schedule starts or ends: each piece that has any, with the items that apply in it."""
    changes: dict[float, set[int]] = {}
    for index, (schedule, _) in enumerate(items):
        for edge in (edge for window in schedule.windows for edge in window):
            changes.setdefault(edge, set()).add(index)
    active: set[int] = set()
    for start, end in pairwise(sorted(changes)):
        active ^= changes[start]
        if active:
            yield start, end, [items[index][1] for index in sorted(active)]


def _parse_entry(entry: Mapping[object, object]) -> Schedule:
    problems = Problems(
        Problem((str(key),), f"unknown key; {_remedy(key)}") for key in entry if key not in ("days", "hours")
    )
    with problems.at("days"):
        days = parse_days(entry.get("days", "mon-sun"))
    with problems.at("hours"):
        hours = parse_hours(entry.get("hours", "00:00-24:00"))
    problems.raise_any()
    return on_days(days, hours)


def _remedy(key: object) -> str:
    if str(key)[:3].casefold() in {day[:3] for day in DAYS}:
        return "list several days in brackets, as in days: [mon, wed]"
    return suggest(key, ["days", "hours"])


def _items(value: object, example: str) -> list[str]:
    texts: Sequence[Any] = value if isinstance(value, list | tuple) and value else [value]
    if not all(isinstance(text, str) and len(text) < 200 for text in texts):
        raise InputError(f"expected text such as {example}, not {shown(value)}")
    return [" ".join(item.casefold().split()) for text in texts for item in re.split("[,;]", text)]


def cyclic_ranges(value: object, place_of: Callable[[str], int], length: int, example: str) -> frozenset[int]:
    """The places, from 0, of days or months that are named alone or in ranges. A range may wrap round."""
    places: set[int] = set()
    for item in _items(value, example):
        ends = [place_of(name) for name in re.split(_DASH, item, maxsplit=1)]
        places.update((ends[0] + step) % length for step in range((ends[-1] - ends[0]) % length + 1))
    return frozenset(places)


def parse_days(value: object) -> frozenset[int]:
    """Read days such as `mon-fri` or `weekends`, from 0 for Monday."""
    items = [_SETS_OF_DAYS.get(item, item) for item in _items(value, "mon-fri")]
    return cyclic_ranges(items, _parse_day, 7, "mon-fri")


def _parse_day(name: str) -> int:
    for index, day in enumerate(DAYS):
        if (len(name) >= 3 and day.startswith(name)) or name == _RUSSIAN_DAYS[index]:
            return index
    raise InputError(f"{shown(name)} is not a day; {suggest(name, [day[:3] for day in DAYS])}")


def parse_hours(value: object) -> tuple[tuple[int, int], ...]:
    """The first and last minute of each window."""
    return tuple(map(_parse_window, _items(value, "08:00-18:00")))


def _parse_window(text: str) -> tuple[int, int]:
    match = re.fullmatch(_TIME + _DASH + _TIME, text)
    if not match or bool(match[3]) != bool(match[6]):
        raise InputError(f'{shown(text)} is not a range of hours; write it like "06:00-22:00"')
    start, end = _minute(*match.group(1, 2, 3)), _minute(*match.group(4, 5, 6))
    if start >= _MINUTES_A_DAY or end > _MINUTES_A_DAY:
        raise InputError(f"{shown(text)} goes past 24:00; for a night shift write 22:00-06:00")
    if start == end:
        raise InputError(f"{shown(text)} could mean no hours or all 24; for the whole day write 00:00-24:00")
    return start, end if end > start else end + _MINUTES_A_DAY


def _minute(hour: str, minute: str | None, half: str | None) -> int:
    """Of the day. `half` is the a of am or the p of pm."""
    if half and not 1 <= int(hour) <= 12:
        raise InputError(f'there is no {hour} {half}m; write the hours like "06:00-22:00"')
    return 60 * (int(hour) % 12 + 12 * (half == "p") if half else int(hour)) + int(minute or 0)


def _merge(spans: Iterable[tuple[int, int]]) -> tuple[Window, ...]:
    week = 7 * _MINUTES_A_DAY
    cut = [piece for start, end in spans for piece in ((start, min(end, week)), (0, end - week))]
    merged: list[list[int]] = []
    for start, end in sorted(piece for piece in cut if piece[0] < piece[1]):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return tuple((start / 60, end / 60) for start, end in merged)
