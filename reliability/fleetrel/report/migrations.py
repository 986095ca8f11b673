"""Bringing a result that an earlier release saved up to the present format.

A new column of a frame needs a line in `_ADDED` under the present format: the value that older results get.
"""

from typing import Any

FORMAT = 3


def _empty(*columns: str) -> dict[str, Any]:
    """A frame with no rows, as it is saved."""
    return {"index": None, "columns": {name: {"type": "text", "values": []} for name in columns}}


def _periods_of(constraints: str) -> dict[str, Any]:
    return {f"{constraints}.period": "horizon", f"{constraints}.guard": ""}


_ESTIMATES = ("metric", "mean", "se", "low", "high")
_CHECKS = ("metric", "at_least", "limit", "mean", "se", "low", "high", "verdict")
_RANKED = ("strategy", "gap_low", "allowed")
_STUDY: dict[str, Any] = {"about.distance_unit": "km", "about.processes": []}
_ADVICE: dict[str, Any] = _STUDY | {
    "long_run_years": None,
    "unsettled": [],
    "ageing": [],
    "never_retired": [],
    "ageless": [],
    "parameter_sets": 0,
    "trade_offs": _empty("alternative", "kind", "subject", "gives_up", "lost", "share_lost", "saving", "price", "key"),
}
_ADVICE_3: dict[str, Any] = {"horizon_reason": "", "unsupported": _empty("alternative", "key", "reason")}
_ELEMENT: dict[str, Any] = {
    "other_modes": [],
    "calibration": 1.0,
    "replace_at": None,
    "replace_with": "new",
    "road_calls": 0.0,
    "prices": {},
    "failure_cost": 0.0,
    "hours_down": {},
}
_ADDED: dict[int, dict[str, dict[str, Any]]] = {
    2: {
        "Result": _STUDY
        | {
            "periods": _empty("period", "percentile", "availability", "low", "high"),
            "types": _empty("type", *_ESTIMATES),
            "workshops": _empty("workshop", *_ESTIMATES),
            "pull_outs": _empty("weekday", "days", *_ESTIMATES[1:]),
            "change_outs": _empty("start_day", "end_day", "element", *_ESTIMATES),
        },
        "Fit": {"fleet": None, "backtested": None} | {f"by_element.*.{key}": value for key, value in _ELEMENT.items()},
        "Comparison": _ADVICE
        | {
            "best_over_horizon": None,
            "best_long_run": None,
            "payback_years": None,
            "depends_on_keeping": False,
            "constraints": _empty("strategy", *_CHECKS),
            "ranking.allowed": True,
        },
        "Sweep": _ADVICE
        | {
            "tied": 0,
            "constraints_as_written": _empty(*_CHECKS),
            "frame.allowed": True,
            "break_evens.trade_off": "",
            "differences": _empty("strategy", *_ESTIMATES),
        },
        "Optimum": _ADVICE
        | {
            "depends_on_keeping": False,
            "payback_years": None,
            "frontier_metric": "availability",
            "constraints_as_written": _empty(*_CHECKS),
        },
        "Sensitivity": _ADVICE | {"constraints_as_written": _empty(*_CHECKS)},
    },
    3: {
        "Result": {"usage": _empty("key", "category", "quantity", "unit", "price", "cost", "se", "low", "high")},
        "Comparison": _ADVICE_3
        | _periods_of("constraints")
        | {
            "later_differences": _empty("strategy", *_ESTIMATES),
            "break_evens": _empty("strategy", "against", "key", "price", "value", "low", "high"),
        },
        "WorkPlan": {
            "overdue": _empty("vehicle", "job", "kind", "position", "by", "unit", "days"),
            "due.overdue": False,
        },
        "Sweep": _ADVICE_3 | _periods_of("constraints_as_written"),
        "Optimum": _ADVICE_3
        | _periods_of("constraints")
        | _periods_of("constraints_as_written")
        | {"later_differences": _empty(*_ESTIMATES) | {"index": "metric"}},
        "Sensitivity": _ADVICE_3 | _periods_of("constraints_as_written"),
    },
}
"""By the format that added it and the kind of result: each new field's value in older results, as it would be saved.

None stands for NaN too. A dotted name is a field of a record, such as `about.title`, or a column of a frame.
A `*` in it stands for every entry.
"""


def migrated(saved: dict[str, Any]) -> dict[str, Any]:
    """The contents of a result's file, with all that later formats added."""
    for newer in range(saved["format"] + 1, FORMAT + 1):
        for path, value in _ADDED[newer].get(saved["kind"], {}).items():
            _add(saved["result"], path, value)
    if saved["format"] < 3:
        _regroup_for_format_3(saved["result"])
    return saved


def _regroup_for_format_3(result: dict[str, Any]) -> None:
    """Those never retired are among the `ageing`, and the `tied` were those whose gap reached 0."""
    if "never_retired" in result:
        result["ageing"] = [*result["ageing"], *result.pop("never_retired")]
    if "best_net" in result and "baseline" in result:
        rows = zip(*(result["ranking"]["columns"][key]["values"] for key in _RANKED), strict=True)
        result["tied"] = [name for name, low, allowed in rows if allowed and not (low or 0) > 0]


def _add(node: dict[str, Any], path: str, value: Any) -> None:
    name, _, rest = path.partition(".")
    if rest:
        for child in node.values() if name == "*" else [node[name]]:
            _add(child, rest, value)
    elif node.keys() == {"index", "columns"}:
        rows = len(next(iter(node["columns"].values()))["values"])
        kind = {bool: "bool", int: "int64", str: "text"}.get(type(value), "float64")
        node["columns"].setdefault(name, {"type": kind, "values": [value] * rows})
    else:
        node.setdefault(name, value)
