"""Choosing between the search of a few settings and that of many, and what each hands on to be confirmed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from fleetrel.errors import InputError
from fleetrel.scenario import Scenario
from fleetrel.studies.deciding.advice import TradeOff
from fleetrel.studies.deciding.experiment import Experiment
from fleetrel.studies.optimize import scope
from fleetrel.studies.optimize.accounts import INVESTMENT
from fleetrel.studies.optimize.changes import Change, changes_in
from fleetrel.studies.optimize.constants import MOST_WIDENINGS, MOST_WITH_CURVES
from fleetrel.studies.optimize.contest import Variants
from fleetrel.studies.optimize.findings import CURVE_COLUMNS, NEAR_COLUMNS, Curves, Findings
from fleetrel.studies.optimize.search import Search, opening
from fleetrel.studies.optimize.space import MOST_SETTINGS, Point, Space
from fleetrel.studies.optimize.variables import Stock, Variable, Variables
from fleetrel.studies.optimize.wide import WideSearch
from fleetrel.studies.sampling.runs import AS_WRITTEN, ParameterSets

STOCK_COLUMNS = ["element", "option", "store", "written", "best", "price", "investment"]
Begin = Callable[[Iterable[Scenario]], Experiment]
"""Starts an experiment, given some of the variants that it will try."""


class Outcome(NamedTuple):
    found: Findings
    changes: list[Change]
    sets: ParameterSets
    """Over which to confirm it."""
    is_spent: bool
    fields: dict[str, Any]
    """Those of `Optimum` that depend on the kind of search."""


def search_for(scenario: Scenario, vary: scope.Vary, begin: Begin, near: float, seed: int) -> Outcome:
    """Search a scenario.

    Args:
        scenario: As written.
        vary: As the user gave it.
        begin: It starts an experiment.
        near: The share of the cost at stake that counts as nearly as good.
        seed: Of the opening points.
    """
    if vary is None:
        return _of_many(scenario, scope.default_variables(scenario), begin, near, is_asked=False)
    named = scope.named_in(scenario, vary)
    unranged = scope.variables_for(scenario, {path: span for path, span in named.items() if span is None})
    own = {variable.path: variable for variable in unranged if variable.span(0)}
    if len(own) < len(unranged) or len(named) > (MOST_WITH_CURVES if own else MOST_SETTINGS):
        return _of_many(scenario, scope.variables_for(scenario, named), begin, near, is_asked=True)
    widenings = dict.fromkeys(own, 0)
    while True:
        spans = named | {path: variable.span(widenings[path]) for path, variable in own.items()}
        outcome = _of_few(scenario, spans, begin, near, seed)
        cramped = [path for path in outcome.fields["on_bounds"] if widenings.get(path, MOST_WIDENINGS) < MOST_WIDENINGS]
        if outcome.is_spent or not cramped:
            return outcome
        widenings |= {path: widenings[path] + 1 for path in cramped}


def _as_written(experiment: Experiment) -> Experiment:
    """A search looks under fitted parameters as they are written."""
    return experiment.afresh(experiment.recipe, AS_WRITTEN) if experiment.sets.size > 1 else experiment


def _of_few(scenario: Scenario, spans: Mapping[str, object], begin: Begin, near: float, seed: int) -> Outcome:
    first = opening(variants := Variants(scenario, Space(spans, seed)))
    experiment = begin(first.values())
    search = Search(_as_written(experiment), variants, near)
    winner = search.run(first)
    is_spent, bounded = search.is_spent, tuple(search.on_bounds(winner))
    curves = Curves(search, found := Findings(search, winner, search.tried))
    fields = {"on_bounds": bounded, "near_best": curves.near_best(), "curves": curves.curves()}
    fields |= {"stock": pd.DataFrame(columns=STOCK_COLUMNS), "always_at_hand": ()}
    return Outcome(found, changes_in(scenario, search.space.changes(winner)), experiment.sets, is_spent, fields)


def _of_many(scenario: Scenario, variables: Sequence[Variable], begin: Begin, near: float, is_asked: bool) -> Outcome:
    has_stock = any(isinstance(variable, Stock) for variable in variables)
    at_hand = scope.always_at_hand(scenario) if has_stock else {}
    if is_asked and scenario.mission and (stopping := [path for path, stops in at_hand.items() if stops]):
        raise InputError(
            f"a mission's kit can't be searched while {', '.join(stopping[:5])} can never run out, as the want of one "
            "would stop a vehicle; give each such part a stock, and lead_time: never"
        )
    variants = Variants(scenario, Variables(variables))
    variants.require_one([variants.space.start])
    experiment = begin([])
    search = WideSearch(_as_written(experiment), variants, near, is_asked)
    winner = search.run()
    points = dict.fromkeys([winner, search.space.start, *search.frontier])
    found = Findings(search, winner, points, INVESTMENT if search.frontier else "cost")
    trades = sorted(search.trade_offs.values(), key=lambda entry: -entry[1].saving)
    objections = [(name, objection.key, objection.reason) for name, objection in search.unsupported.values()]
    fields = {
        "on_bounds": tuple(own.path for own, level in zip(variables, winner, strict=True) if own.is_on_bound(level)),
        "near_best": pd.DataFrame(columns=NEAR_COLUMNS),
        "curves": pd.DataFrame(columns=CURVE_COLUMNS),
        "trade_offs": pd.DataFrame([(name, *own) for name, own in trades], columns=["alternative", *TradeOff._fields]),
        "unsupported": pd.DataFrame(objections, columns=["alternative", "key", "reason"]),
        "unsettled": (),
        "stock": _stock_list(variables, winner),
        "always_at_hand": tuple(scope.always_at_hand(search.tried[winner].scenario)) if has_stock else (),
    }
    return Outcome(found, list(search.changes_at(winner).values()), experiment.sets, search.runner.interrupted, fields)


def _stock_list(variables: Sequence[Variable], winner: Point) -> pd.DataFrame:
    rows = [
        (stock.element, stock.option, store, written, best, stock.price, best * stock.price)
        for stock, level in zip(variables, winner, strict=True)
        if isinstance(stock, Stock)
        for store, written, best in zip(stock.stores, stock.counts(0), stock.counts(level), strict=True)
    ]
    return pd.DataFrame(rows, columns=STOCK_COLUMNS)
