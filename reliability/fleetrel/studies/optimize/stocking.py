"""The demand on each shelf as the simulation measures it, and the lists of spares that follow from that."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from fleetrel.model.plan.work import OPTION_NAMES, Supply
from fleetrel.scenario import Scenario
from fleetrel.scenario.values.units import YEAR
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import FEW_EVENTS, t_value
from fleetrel.studies.constants import BEYOND_DOUBT, RACE_EVENTS
from fleetrel.studies.deciding.aim import Aim
from fleetrel.studies.deciding.experiment import Experiment
from fleetrel.studies.deciding.guards import watched_figures
from fleetrel.studies.deciding.support import Objection
from fleetrel.studies.optimize import marginal
from fleetrel.studies.optimize.accounts import DOWNTIME, INVESTMENT, Accounts
from fleetrel.studies.optimize.marginal import Counts, Curve, Loss, Store, options_at
from fleetrel.studies.optimize.space import Level
from fleetrel.studies.optimize.variables import Stock
from fleetrel.studies.sampling.allocator import allocate
from fleetrel.studies.sampling.batches import Keep

_AMPLE = 10_000  # more on every shelf, so that none runs out while its demand is measured
_STAGE = "Measuring demand"


def left_as_written(aim: Aim, stocks: Sequence[Stock], is_asked: bool) -> Iterator[tuple[Stock, Objection]]:
    """Yield each of some `stocks` for which a bare shelf would look free, and why.

    Args:
        aim: That of the search.
        stocks: Those on offer.
        is_asked: Whether the user named them.
    """
    scenario, watched, named = aim.catalogue.scenarios[0], set(watched_figures(aim)), {m.name for m in aim.metrics}
    costs, promise = scenario.costs, scenario.guarantee
    is_priced = costs.downtime_per_hour or costs.shortfall_per_hour or (promise and promise.penalty_per_point)
    is_money_alone = not is_asked and all(metric.unit == "¤" for metric in aim.metrics)
    is_rationed = "fill_rate" in named or "mission_success" in named or budget_of(aim) < math.inf
    for stock in stocks:
        element = f"elements.{stock.element}"
        if scenario.elements[stock.element].cost_per_hour_failed:
            continue
        if is_money_alone and scenario.mission:
            reason = "puts the mission at risk, which has no price. Give a constraint on mission_success"
            yield stock, Objection("mission", reason)
        elif is_money_alone and not is_priced:
            key = "costs.shortfall_per_hour"
            reason = f"keeps vehicles waiting, which has no price here. Give {key}, or a constraint on availability"
            yield stock, Objection(key, reason)
        elif f"{element}.failed_hours" in watched and not is_rationed:
            key = f"{element}.cost_per_hour_failed"
            reason = f"leaves vehicles running with that part failed, which has no price here. Give {key}"
            yield stock, Objection(key, reason)


def budget_of(aim: Aim) -> float:
    """Return an `aim`'s limit on `stock_investment`, which may be infinite."""
    limits = (limit for limit in aim.constraints if limit.metric.name == INVESTMENT and not limit.at_least)
    return min((limit.limit for limit in limits), default=math.inf)


class Demand:
    """On some stocks, in a scenario that has them as written."""

    def __init__(self, experiment: Experiment, scenario: Scenario, stocks: Sequence[Stock]) -> None:
        self.stocks, self.aim = stocks, experiment.aim
        self._accounts = Accounts(experiment, [stock.account for stock in stocks], [DOWNTIME])
        edits: dict[str, object] = {}
        for stock in stocks:
            edits |= stock.edits(stock.level_of((_AMPLE + count for count in stock.counts(0)), 1))
        own = self._accounts.experiment
        detailed = own.afresh(replace(own.recipe, keep=Keep.DETAILS))
        self._ample = detailed.sample(detailed.alternative("", scenario.vary(edits)))
        detailed.first_look([self._ample], _STAGE)
        allocate(own.runner, lambda: [detailed.next_look([self._ample])], _STAGE, RACE_EVENTS / 2)
        self.tops = self._measured(scenario) if self._ample.count else []
        """Each stock's top store. There are none if the measuring was interrupted."""

    @property
    def losses(self) -> list[Loss]:
        """The measures of shortage that may stand for the aim. Simulation tells which does best."""
        names = {metric.name for metric in self.aim.metrics}
        rivals = {"fill_rate": marginal.unmet_claims, "mission_success": marginal.risk_of_running_out}
        return [*(loss for name, loss in rivals.items() if name in names), marginal.backorders]

    def weights(self, scenario: Scenario, lists: "Lists", chosen: Counts) -> Floats:
        """Return how much downtime a waiting claim causes for each stock, against the usual.

        It is taken as usual unless it differs beyond doubt, as where the vehicle runs on without the part.

        Args:
            scenario: One with the chosen list.
            lists: Those that go by backorders.
            chosen: The list.
        """
        lean, count = self._accounts.sample(scenario), self._ample.count
        self._accounts.experiment.runner.extend({lean.runs: count}, _STAGE)
        if (count := min(count, lean.count)) < 2:
            return np.ones(len(self.stocks))
        accounts = [stock.account for stock in self.stocks]
        own, ample = (self._accounts.read(sample, accounts, DOWNTIME, count) for sample in (lean, self._ample))
        waiting = np.array([options.losses[place] for options, place in zip(lists.options, chosen, strict=True)])
        added, noise = (own - ample).mean(axis=1), (own - ample).std(axis=1, ddof=1) / math.sqrt(count)
        if not (added.sum() > 0 and waiting.sum() > 0):
            return np.ones(len(self.stocks))
        waits = np.array([top.throughput / (top.mean or math.inf) for top in self.tops]) * waiting * count
        expected = np.maximum(waiting * added.sum() / waiting.sum(), 1e-300)
        ratios = np.maximum(added / expected, 1 / FEW_EVENTS)
        doubt = np.maximum(noise / expected, np.sqrt(1 / np.maximum(waits, 1e-300)))
        return np.where(np.abs(ratios - 1) > t_value(count, BEYOND_DOUBT) * doubt, ratios, 1.0)

    def _measured(self, scenario: Scenario) -> list[Store]:
        """With ample stock, what is missing from a shelf is its pipeline. A kit's is all that the horizon takes."""
        model, details = self._ample.runs.model, self._ample.runs.details
        assert details is not None
        hours, shelves = model.plan.end - model.plan.warm_up, model.layout["shelves"]
        claims, spreads = (own[shelves.column("claims")] for own in (details.figures.mean, details.figures.variance))
        on_hand = details.figures.mean[shelves.column("part_hours")] / hours
        supplied, tops = defaultdict[int, list[Supply]](list), {}
        for supply in model.plan.supplies:
            supplied[supply.supplier].append(supply)
        for supply in supplied[-1]:
            tops[model.subjects[supply.subject][1], OPTION_NAMES[supply.option]] = supply

        def store(stock: Stock, shelf: Supply) -> Store:
            below = [store(stock, other) for other in supplied[shelf.index]]
            pipeline = max(shelf.stock - on_hand[shelf.index], 0.0)
            found = Store(stock.stores.index(shelf.store), claims[shelf.index], pipeline, pipeline, below)
            return found if found.throughput else replace(found, mean=0.0, variance=0.0)

        def top(stock: Stock) -> Store:
            found = store(stock, shelf := tops[stock.element, stock.option])
            if getattr(scenario.elements[stock.element], stock.option).never_resupplied:
                is_known = not found.supplied and found.rate * self._ample.count > FEW_EVENTS
                variance = spreads[shelf.index] if is_known else found.throughput
                return replace(found, mean=found.throughput, variance=variance)
            return replace(found, batch=self._batch(scenario, stock, found.throughput * YEAR / hours))

        return [top(stock) for stock in self.stocks]

    def _batch(self, scenario: Scenario, stock: Stock, yearly: float) -> int:
        """The economic order quantity, where orders have a price and cost is all that limits stock."""
        supply, holding = getattr(scenario.elements[stock.element], stock.option), scenario.costs.holding_per_year
        if supply.order_cost and holding and self.aim.metric.is_cost and budget_of(self.aim) == math.inf:
            return max(round(math.sqrt(2 * supply.order_cost * yearly / (holding * stock.price))), 1)
        return stock.holdings[0][1]


class Lists:
    """The ways to hold each stock of a `demand`, by one measure of `loss`."""

    def __init__(self, demand: Demand, loss: Loss) -> None:
        self.demand = demand
        self.options = [options_at(top, len(demand.stocks[0].stores), loss) for top in demand.tops]

    def curve(self, weights: Floats | None = None) -> Curve:
        """Return the best lists, where each stock's loss has its own of some `weights`."""
        weighted = zip(self.options, np.ones(len(self.options)) if weights is None else weights, strict=True)
        priced = zip(self.options, self.demand.stocks, strict=True)
        return Curve(
            [options.losses * weight for options, weight in weighted],
            [options.counts.sum(axis=1) * stock.price for options, stock in priced],
        )

    def levels(self, chosen: Counts) -> list[Level]:
        """Return each stock's level in a `chosen` list."""
        parts = zip(self.demand.stocks, self.demand.tops, self.options, chosen, strict=True)
        return [stock.level_of(options.counts[place], top.batch) for stock, top, options, place in parts]

    def share_out(self) -> None:
        """Tell each stock how best to hold each count. Past the last that is weighed, more go to the top store."""
        for stock, top, options in zip(self.demand.stocks, self.demand.tops, self.options, strict=True):
            more = np.outer(np.arange(1, 4), np.arange(len(stock.stores)) == 0) + options.counts[-1]
            stock.shares = {
                int(sum(counts)): (tuple(map(int, counts)), top.batch) for counts in (*options.counts, *more)
            }
