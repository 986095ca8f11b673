"""The part of a plan that says which vehicles should go first."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from fleetrel.report.digits import Scale, counted, listing
from fleetrel.report.page import Section, TextTable
from fleetrel.report.pages.common import records

_MOST_NAMED = 5


def keeping_sentences(keeping: pd.DataFrame) -> Iterator[str]:
    """Say which vehicles of a plan's `keeping` are dearer to keep than to replace, beyond doubt."""
    if len(keeping) and len(dear := keeping["vehicle"][keeping["saving_low"] > 0]):
        which = listing(dear[:_MOST_NAMED]) + " most of all" * (len(dear) > _MOST_NAMED)
        yield f"{counted(len(dear), 'vehicle')} would cost more to keep than to replace: {which}."
    elif len(keeping):
        yield "No vehicle is sure to cost more to keep than to replace."


def keeping_section(keeping: pd.DataFrame, currency: str) -> Section:
    """Return the table of a plan's `keeping`, whose money is in a `currency`."""
    money = Scale()
    rows = [
        (
            row["vehicle"],
            row["type"],
            row["successor"],
            f"{row['age_years']:.1f}",
            money.value(_estimate(row, "keep")),
            f"{money.value(_estimate(row, 'stay'))} for {Scale('years').rough(row['stay_years'])}",
            money.value(_estimate(row, "replace")),
            money.both(_estimate(row, "saving"), signed=True),
        )
        for row in records(keeping)
    ]
    heads = (
        "Vehicle",
        "Type",
        "Successor",
        "Age (years)",
        "Next year",
        "Cheapest stay",
        "Replace",
        "Saved by replacing",
    )
    points = (
        "A vehicle's year costs its upkeep, downtime and running, the value that it loses, and interest on its value.",
        "One dear year is no reason to sell, so the saving is against the cheapest of several stays.",
        "Replace is a new vehicle's cost a year over its whole life, for the same use. All are in today's money.",
    )
    table = TextTable.of(Scale(currency).axis("Cost a year"), heads, rows, "lllrrrrr")
    return Section("Keep or replace", tables=[table], points=points) if rows else Section("Keep or replace")


def _estimate(row: dict[Any, Any], name: str) -> dict[str, float]:
    return {"mean": row[name], "low": row[f"{name}_low"], "high": row[f"{name}_high"]}
