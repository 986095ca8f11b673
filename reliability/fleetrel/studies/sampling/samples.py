"""A sample: some runs, read as one scenario's metrics. Scenarios that differ only in prices share their runs."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fleetrel.model.accounts.categories import COST_CATEGORIES, VEHICLE_COST
from fleetrel.scenario import Scenario
from fleetrel.scenario.values.units import YEAR
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import ratio_of_means
from fleetrel.studies.sampling import formulas, totals
from fleetrel.studies.sampling.batches import BACKLOG, DRIFT
from fleetrel.studies.sampling.metrics import DEPRECIATED, LONG_RUN_COST, RECORDED, Metric, split_figure
from fleetrel.studies.sampling.rare_events import RareEvent, RareEvents
from fleetrel.studies.sampling.runs import Runs

_COUNTS = ("failures", "road_calls", "planned_replacements", "services", "visits")


class Purchase(NamedTuple):
    """What an alternative's fleet costs at time 0."""

    outlay: float = 0.0
    """For the vehicles that it has and the scenario as written hasn't, less the reverse."""
    opening_value: float = 0.0
    """Of the fleet as written."""
    bought: float = 0.0
    """The outlay, before anything sold is taken off."""


_NO_PURCHASE = Purchase()


class Sample:
    """Where a method takes a `count`, it uses only the first so many replications.

    Over a look-ahead, totals are scaled to the length of the horizon, so that one limit serves for both.
    """

    def __init__(
        self,
        runs: Runs,
        scenario: Scenario | None = None,
        prices: Floats | None = None,
        purchase: Purchase = _NO_PURCHASE,
    ) -> None:
        """`scenario` and `prices` are given where they aren't those of the `runs`."""
        self.runs, self.scenario, self.purchase = runs, scenario or runs.scenario, purchase
        self._prices, self._means = prices, dict[tuple[Metric, int], float]()

    @property
    def count(self) -> int:
        return self.runs.count

    @cached_property
    def prices(self) -> Floats:
        return self._run_prices if self._prices is None else self._prices

    @cached_property
    def rare(self) -> RareEvents:
        return RareEvents(self.scenario, self.runs)

    def total(self, name: str, count: int | None = None) -> Floats:
        """Return a total in each replication."""
        count, outline = self.count if count is None else count, self.runs.outline
        if name in outline.constants:
            return np.broadcast_to(outline.constants[name] * self._scale(name), count)
        if name == "stock_investment":
            return np.broadcast_to(totals.stock_investment(self.scenario), count)
        if name.endswith(DEPRECIATED):
            cost = name.removesuffix(DEPRECIATED)
            resale = self.total("present_resale_value" if "present" in cost else "resale_value", count)
            return self.total(cost, count) + self.purchase.opening_value - resale
        if not count or (name.startswith(RECORDED) and name not in self.runs.totals):
            return np.zeros(count)
        simulated = self.runs.totals[name][:count]
        unchanged = self._prices is None and not self.purchase.outlay
        values = simulated if unchanged else simulated + self._money_added(name, count)
        return values * self._scale(name) if self.runs.recipe.look_ahead else values

    def quantities(self, total: str, count: int) -> dict[str, float]:
        """Return by key each priced item's mean quantity, weighted so that times the prices they make a `total`."""
        means = self.runs.tables[total][:count].mean(axis=0).tolist()
        return dict(zip((item.key for item in self.runs.outline.items), means, strict=True))

    def item_costs(self, count: int) -> dict[str, Floats]:
        """Return each priced item's cost in each replication, by key: over the horizon, or a year in the long run."""
        ahead = self.runs.recipe.look_ahead
        costs = self.runs.tables[LONG_RUN_COST.name if ahead else "cost"][:count] * self.prices
        found = dict(zip((item.key for item in self.runs.outline.items), costs.T, strict=True))
        return found | {"": np.full(count, self.purchase.outlay * (ahead.force if ahead else 1.0))}

    def values(self, metric: Metric, count: int | None = None) -> Floats:
        """Return a metric in each replication on its own."""
        if metric.formula:
            return formulas.in_each_replication(metric, lambda used: self.values(used, count), count or self.count)
        top = self._top(metric, count)
        if metric.bottom is None:
            return top
        bottom = self.total(metric.bottom, count)
        return np.asarray(top / np.where(bottom > 0, bottom, np.nan))

    def linearised(self, metric: Metric, count: int | None = None) -> tuple[float, Floats]:
        """Return a metric's estimate, and each replication's residual."""
        if metric.per_replication:
            return ratio_of_means(self.values(metric, count))
        if metric.formula:
            mean, slopes = formulas.linearise(metric, lambda used: self.mean(used, count))
            residuals = (slope * self.linearised(used, count)[1] for used, slope in slopes.items())
            return mean, sum(residuals, np.zeros(count or self.count))
        return ratio_of_means(self._top(metric, count), self.total(metric.bottom, count) if metric.bottom else None)

    def mean(self, metric: Metric, count: int | None = None) -> float:
        if (key := (metric, self.count if count is None else count)) not in self._means:
            self._means[key] = self.linearised(*key)[0]
        return self._means[key]

    def rare_events(self, metric: Metric, count: int) -> dict[object, RareEvent]:
        """Return what could move a metric further than the replications show. A size is negative for a fall."""
        if metric.per_replication or metric.numerator.startswith(RECORDED):
            return {}
        if metric.formula:
            slopes = formulas.linearise(metric, lambda used: self.mean(used, count))[1]
            return {
                (used.name, key): event._replace(size=slope * event.size)
                for used, slope in slopes.items()
                for key, event in self.rare_events(used, count).items()
            }
        top, ahead = self.total(metric.numerator, count), self.runs.recipe.look_ahead
        section, subject, total = split_figure(metric.numerator)
        subject = "" if section == "systems" else subject  # for which any element's failure may count
        bottom = float(self.total(metric.bottom, count).mean()) if metric.bottom else 1.0
        weight = ahead.typical_weight if ahead and total == LONG_RUN_COST.name else self._scale(total)
        factor = (-1 if metric.more_is_better and top[0] else 1) * (weight / bottom if bottom else 0.0)
        never_moved = np.ptp(top) <= 1e-9 * abs(top[0]) and not (total in _COUNTS and top[0] > 0)
        events = self.rare.affecting(total, subject, count, never_moved)
        return {key: event._replace(size=factor * event.size) for key, event in events.items()}

    def _top(self, metric: Metric, count: int | None) -> Floats:
        """With no distances in a scenario, the distance between failures is undefined, and not 0."""
        top = self.total(metric.numerator, count)
        unknown = metric.top == "distance_km" and not any(kind.speed for kind in self.scenario.fleet.values())
        return top * math.nan if unknown else top

    def _scale(self, name: str) -> float:
        ahead = self.runs.recipe.look_ahead
        is_yearly = name in (DRIFT, BACKLOG) or name.endswith(LONG_RUN_COST.name)
        return self.scenario.horizon.value / YEAR / ahead.years if ahead and not is_yearly else 1.0

    @cached_property
    def _run_prices(self) -> Floats:
        return np.array([item.price for item in self.runs.outline.items])

    def _money_added(self, name: str, count: int) -> Floats | float:
        """What the outlay, and any change of prices, add to a total."""
        runs, outlay = self.runs, self.purchase.outlay
        change = None if self._prices is None else self._prices - self._run_prices

        def repriced(table: str, chosen: Floats | float = 1.0) -> Floats | float:
            return 0.0 if change is None else runs.tables[table][:count] @ (change * chosen)

        if runs.recipe.look_ahead:
            return repriced(name) + runs.recipe.look_ahead.force * outlay if name == LONG_RUN_COST.name else 0.0
        if name not in totals.MONEY:
            return 0.0
        is_capital = np.array([item.category == COST_CATEGORIES[VEHICLE_COST] for item in runs.outline.items], float)
        added = {table: repriced(table) for table in ("value_at_start", "parts_value", "stock_value", "resale_value")}
        added |= {table: repriced(table) + outlay for table in ("cost", "present_cost")}
        added["capital_cost"] = repriced("cost", is_capital) + outlay
        return totals.money_totals(added, runs.outline.at_end)[name]
