"""Alternatives that aren't recommended, because an input is missing, or what they give up has no price."""

import math
from collections.abc import Iterator
from typing import Any

from fleetrel.report.digits import SHARE, Scale, counted, number, share_rounded_down
from fleetrel.report.page import TextTable
from fleetrel.report.pages.advice import named
from fleetrel.report.pages.common import records
from fleetrel.studies.deciding.advice import Advice

_MOST_SAID = 2


def trade_offs(study: Advice) -> Iterator[str]:
    """A sentence for each input that is missing, and for the largest trade-off of each kind."""
    for _, rows in list(study.unsupported.groupby("key", sort=False))[:_MOST_SAID]:
        others = f" The same goes for {counted(len(rows) - 1, 'other')}." if len(rows) > 1 else ""
        yield f"“{rows['alternative'].iloc[0]}” isn't recommended: it {rows['reason'].iloc[0]}.{others}"
    for row in records(study.trade_offs.drop_duplicates("alternative").drop_duplicates("kind"))[:_MOST_SAID]:
        alike = study.trade_offs["alternative"][study.trade_offs["kind"] == row["kind"]].unique()[1:]
        others = f" The same goes for {named(alike)}." if len(alike) else ""
        yield f"“{row['alternative']}” isn't recommended: {_why(study, row)}{others}"


def _why(study: Advice, row: dict[str, Any]) -> str:
    money, period = Scale(study.about.currency), _period(study)
    if row["kind"] == "late services":
        return (
            f"its workshop doesn't keep up, with {_loss(row)}, and another alternative does better. "
            "To accept that, give a constraint on on_time."
        )
    gain = f"it saves about {money.rough(row['saving'], 2)}{period} only by" if row["saving"] > 0 else "it means"
    price = ""
    if row["saving"] > 0 and math.isfinite(row["price"]):
        price = f" It stops paying if {_hour(row)} costs more than {money.rough(row['price'], 2)}."
    loss = {
        "less service": f"giving up {SHARE.rough(row['share_lost'])} of the running hours",
        "pull-out": f"missing the pull-out on {number(row['lost'], 2)} more days{period}",
        "open failures": f"running with “{row['subject']}” failed for {number(row['lost'], 2)} more hours{period}",
    }[row["kind"]]
    return f"{gain} {loss}, which has no price here.{price} To weigh that, set {row['key']} or give a constraint."


def _period(study: Advice) -> str:
    return " a year" if study.metric == "long_run_cost" else f" over {study.about.horizon}"


def _hour(row: dict[str, Any]) -> str:
    hours = {"less service": "each hour lost", "pull-out": "an hour of an unfilled duty"}
    return hours.get(row["kind"], "each of those hours")


def _loss(row: dict[str, Any]) -> str:
    if row["kind"] == "late services":
        return f"only {share_rounded_down(1 - row['share_lost'])} of “{row['subject']}” services on time"
    if row["kind"] == "open failures":
        return f"{number(row['lost'])} more hours with “{row['subject']}” failed"
    return f"{number(row['lost'])} fewer {row['gives_up']}"


def trade_off_tables(study: Advice) -> list[TextTable]:
    money, period = Scale(study.about.currency), _period(study)
    rows = [
        (row["alternative"], _loss(row), money.rough(row["saving"]), money.rough(row["price"]) if row["key"] else "–")
        for row in records(study.trade_offs)
    ]
    heads = ("Alternative", f"The catch ({period.strip()})", f"Saves{period}", "Pays if an hour costs under")
    return [TextTable.of("Trade-offs, which aren't recommended", heads, rows, "ll", 10)] if len(rows) > 1 else []
