"""Weekly schedules: when vehicles run, and when the workshop is open."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fleetrel.errors import InputError, suggest
from fleetrel.scenario.problems import Problem, Problems
from fleetrel.scenario.values.units import WEEK, shown

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_RUSSIAN_DAYS = ("пн", "вт", "ср", "чт", "пт", "сб", "вс")
_MINUTES_A_DAY = 24 * 60
_DASH = r"\s*(?:[-–—]|\bto\b)\s*"
_TIME = r"([0-9]{1,2})(?:[:.]([0-5][0-9]))?"

Window = tuple[float, float]


@dataclass(frozen=True)
class Schedule:
    windows: tuple[Window, ...]
    """Hours from Monday 00:00, in order, apart from each other, and cut at the end of the week."""
    days: int
    """How many days of the week it names."""

    @property
    def weekly_hours(self) -> float:
        return sum(end - start for start, end in self.windows)

    @property
    def always(self) -> bool:
        return self.windows == ((0.0, WEEK),)

    def overlap(self, other: "Schedule") -> "Schedule":
        spans = [(max(a, c), min(b, d)) for a, b in self.windows for c, d in other.windows]
        return Schedule(tuple(span for span in spans if span[0] < span[1]), self.days)


ALWAYS = Schedule(((0.0, WEEK),), 7)


def parse_schedule(value: object) -> Schedule:
    if isinstance(value, str) and value.strip().casefold() == "always":
        return ALWAYS
    entries: Sequence[Any] = value if isinstance(value, list | tuple) else [value]
    if not entries or not all(isinstance(entry, Mapping) and entry for entry in entries):
        raise InputError('expected always, or {days: mon-fri, hours: "08:00-18:00"}, or a list of those')
    problems, shifts = Problems(), []
    for index, entry in enumerate(entries):
        with problems.at(*([index] if entries is value else [])):
            shifts += _parse_entry(entry)
    problems.raise_any()
    spans = [(day * _MINUTES_A_DAY + start, day * _MINUTES_A_DAY + end) for day, start, end in shifts]
    return Schedule(_merge(spans), len({day for day, _, _ in shifts}))


def _parse_entry(entry: Mapping[object, object]) -> list[tuple[int, int, int]]:
    """The day, first minute and last minute of each window."""
    problems = Problems(
        Problem((str(key),), f"unknown key; {_remedy(key)}") for key in entry if key not in ("days", "hours")
    )
    with problems.at("days"):
        days = _parse_days(entry.get("days", "mon-sun"))
    with problems.at("hours"):
        hours = [_parse_hours(text) for text in _items(entry.get("hours", "00:00-24:00"))]
    problems.raise_any()
    return [(day, start, end) for day in days for start, end in hours]


def _remedy(key: object) -> str:
    if str(key)[:3].casefold() in {day[:3] for day in DAYS}:
        return "list several days in brackets, as in days: [mon, wed]"
    return suggest(key, ["days", "hours"])


def _items(value: object) -> list[str]:
    texts: Sequence[Any] = value if isinstance(value, list | tuple) and value else [value]
    if not all(isinstance(text, str) and len(text) < 200 for text in texts):
        raise InputError(f"expected text such as mon-fri or 08:00-18:00, not {shown(value)}")
    return [" ".join(item.casefold().split()) for text in texts for item in re.split("[,;]", text)]


def _parse_days(value: object) -> set[int]:
    days: set[int] = set()
    for item in _items(value):
        ends = [_parse_day(name) for name in re.split(_DASH, item, maxsplit=1)]
        days.update((ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1))
    return days


def _parse_day(name: str) -> int:
    for index, day in enumerate(DAYS):
        if (len(name) >= 3 and day.startswith(name)) or name == _RUSSIAN_DAYS[index]:
            return index
    raise InputError(f"{shown(name)} is not a day; {suggest(name, [day[:3] for day in DAYS])}")


def _parse_hours(text: str) -> tuple[int, int]:
    match = re.fullmatch(_TIME + _DASH + _TIME, text)
    if not match:
        raise InputError(f'{shown(text)} is not a range of hours; write it like "06:00-22:00"')
    start, end = (60 * int(match[i]) + int(match[i + 1] or 0) for i in (1, 3))
    if start >= _MINUTES_A_DAY or end > _MINUTES_A_DAY:
        raise InputError(f"{shown(text)} goes past 24:00; for a night shift write 22:00-06:00")
    if start == end:
        raise InputError(f"{shown(text)} could mean no hours or all 24; for the whole day write 00:00-24:00")
    return start, end if end > start else end + _MINUTES_A_DAY


def _merge(spans: Iterable[tuple[int, int]]) -> tuple[Window, ...]:
    week = 7 * _MINUTES_A_DAY
    pieces = [piece for start, end in spans for piece in ((start, min(end, week)), (0, end - week))]
    merged: list[list[int]] = []
    for start, end in sorted(piece for piece in pieces if piece[0] < piece[1]):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return tuple((start / 60, end / 60) for start, end in merged)


def describe(schedule: Schedule) -> str:
    if schedule.always:
        return "always"
    days = schedule.days
    return f"{schedule.weekly_hours:g} h a week ({schedule.weekly_hours / days:.4g} h on each of {days} days)"
