"""A result's main findings as JSON data. Whatever is undefined or infinite is null."""

import math
from typing import Any

import pandas as pd

from fleetrel.report.frames import saved_fields
from fleetrel.studies.about import Study, plain

_MAIN_FRAMES = (
    *("costs", "usage", "downtime", "budget", "periods", "pull_outs", "types", "workshops"),
    *("systems", "budget_lines", "purchases", "renewals"),
    *("ranking", "differences", "later_differences", "contributions", "uncertainty"),
    *("frame", "break_evens", "near_best", "constraints", "swings", "overturns"),
    *("trade_offs", "unsupported", "constraints_as_written", "changes", "stock"),
)


def brief(result: Any) -> dict[str, Any]:
    """Return what `--json` prints for a `result`."""
    if not isinstance(result, Study):
        return dict(result.to_dict())
    about = result.about
    keys = ("replications", "seed", "title", "version", "engine", "stopped", "confidence", "currency")
    found = {key: getattr(about, key) for key in keys} | {"partial": result.partial}
    for name in (name for name in saved_fields(result) if name != "about"):
        value = getattr(result, name)
        if name == "summary":
            found["metrics"] = _finite(value.to_dict("index"))
        elif not isinstance(value, pd.DataFrame):
            found[name] = _finite(plain(value))
        elif name in _MAIN_FRAMES:
            found[name] = rows(value)
        elif name == "elements":
            found[name] = rows(value.dropna(subset="mean"))
    return found


def rows(frame: pd.DataFrame) -> list[Any]:
    """Return the rows of a `frame` as JSON objects."""
    return [_finite(row) for row in (frame.reset_index() if frame.index.name else frame).to_dict("records")]


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value
