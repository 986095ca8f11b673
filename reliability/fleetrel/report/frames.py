"""A result's frames, made ready for a spreadsheet."""

from dataclasses import fields
from functools import cache
from typing import Any

import pandas as pd

from fleetrel.report.metrics import figure_named
from fleetrel.studies.sampling.metrics import metric_named

_DERIVED = {"Result": ("histories",), "Fit": ("summary", "ranking", "kaplan_meier", "probability_plot")}
_FRAME_UNITS = {
    **dict.fromkeys(("costs", "budget", "budget_lines", "contributions"), "¤"),
    **dict.fromkeys(("vehicles_up", "periods", "pull_outs"), "%"),
    "downtime": "h",
}
_OF_METRICS = (
    *("summary", "summaries", "differences", "later_differences", "frame"),
    *("uncertainty", "constraints", "constraints_as_written"),
)
"""Frames that may hold users' own metrics, whatever their names."""


def saved_fields(record: Any) -> list[str]:
    """Return the names of the fields that are saved, of a result or of a `record` in one."""
    return [field.name for field in fields(record) if field.metadata.get("saved", True)]


def frames_of(result: Any) -> dict[str, pd.DataFrame]:
    """Return a `result`'s frames by name, each with its index as a column, and with its units."""
    about = getattr(result, "about", None)
    names = [*_DERIVED.get(type(result).__name__, ()), *saved_fields(result)]
    found = {name: getattr(result, name) for name in names}
    if about:
        found |= {"inputs": about.inputs, "laws": about.laws}
    if hasattr(result, "covariance"):
        found |= {name: getattr(result, name)().rename_axis("of") for name in ("covariance", "correlation")}
    frames = {
        name: frame.reset_index() if frame.index.name else frame
        for name, frame in sorted(found.items(), key=lambda item: item[0] != "summary")
        if isinstance(frame, pd.DataFrame)
    }
    return {name: _with_units(result, name, frame) for name, frame in frames.items()} if about else frames


def _with_units(result: Any, name: str, frame: pd.DataFrame) -> pd.DataFrame:
    shown = {"%": "share", "¤": result.about.currency or "money"}

    def unit_of(metric: str) -> str:
        found = metric_named(metric) if name in _OF_METRICS else figure_named(metric)
        return shown.get(found.unit, found.unit) + " a year" * found.long_run

    if "metric" in frame:
        return frame.assign(unit=frame["metric"].map(cache(unit_of)))
    if name in _FRAME_UNITS:
        return frame.assign(unit=shown.get(_FRAME_UNITS[name], _FRAME_UNITS[name]))
    if "mean" in frame and "unit" not in frame and hasattr(result, "metric"):
        return frame.assign(metric=result.metric, unit=unit_of(result.metric))
    return frame
