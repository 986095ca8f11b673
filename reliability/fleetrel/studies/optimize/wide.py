"""The search of many settings. Its runs are shared, so that their number doesn't grow with the elements.

Settings whose accounts don't overlap climb their ladders in the same runs, and each one's own account proposes its
level. What an account misses, such as the queue that its jobs make for others, gets a shadow price. Stock is proposed
by marginal analysis. Runs of the whole fleet then choose among the proposals, under the constraints and guards.
"""

import math
from collections.abc import Callable, Iterable
from functools import cache

import numpy as np

from fleetrel.scenario import ScenarioError
from fleetrel.studies.constants import BUDGET, RACE_EVENTS
from fleetrel.studies.deciding.advice import TradeOff, guarded_trade_offs
from fleetrel.studies.deciding.experiment import Experiment
from fleetrel.studies.deciding.ranking import begin
from fleetrel.studies.deciding.standing import Standing
from fleetrel.studies.deciding.support import Objection
from fleetrel.studies.optimize import constants, marginal
from fleetrel.studies.optimize.changes import Change, savings
from fleetrel.studies.optimize.contest import Contest, Variants, in_words
from fleetrel.studies.optimize.ladders import Ladders
from fleetrel.studies.optimize.space import Level, Point, placed
from fleetrel.studies.optimize.stocking import Demand, Lists, budget_of, left_as_written
from fleetrel.studies.optimize.variables import Stock, Variables, batches, subject_of
from fleetrel.studies.sampling.allocator import allocate
from fleetrel.studies.sampling.totals import stock_investment

_MOST_NAMED = 2


class WideSearch(Contest[Variables]):
    def __init__(self, experiment: Experiment, variants: Variants[Variables], near: float, is_asked: bool) -> None:
        """`is_asked` tells whether the user named the settings."""
        super().__init__(experiment, variants, near)
        self.axes, self.leader = self.space.axes, self.space.start
        self.frontier: list[Point] = []
        """For a search of stock alone, the lists along its curve."""
        self.unsupported: dict[str, tuple[str, Objection]] = {}
        self.trade_offs: dict[tuple[str, str], tuple[str, TradeOff]] = {}
        """Both hold the latest move of each kind that was barred, with its name."""
        self._prices: dict[tuple[int, str], float] = {}
        """Shadow prices, by a batch's first place and the figure."""
        priced = {axis: place for place, axis in enumerate(self.axes) if isinstance(axis, Stock) and axis.price}
        for stock, objection in left_as_written(self.experiment.aim, list(priced), is_asked):
            del priced[stock]
            if sum(stock.counts(0)):
                subject = f" of {stock.element}" if objection.key.startswith("elements.") else ""
                self.unsupported[objection.key] = f"less stock{subject}", objection
        self._stocks = list(priced.values())
        self._along_curve: Callable[[], list[Point]] = list
        self._size = max(len(self.axes) / constants.SETTINGS_PER_BUDGET, 1.0)
        if not self.space.changes(self.leader):
            self.tried[self.leader] = self.experiment.written

    @property
    def is_spent(self) -> bool:
        return self.runner.interrupted or self.runner.spent > BUDGET * self._size

    def run(self) -> Point:
        """Return the best point that can be found."""
        self.race([self.leader], "Surveying")
        policies = {place: axis.account for place, axis in enumerate(self.axes) if not isinstance(axis, Stock)}
        moving = batches(policies)
        self._note_unpriced_stock()
        if policies:  # so that no age is chosen to make up for a bare shelf
            self._stock_up(rough=True)
        for turn in range(constants.MOST_PASSES):
            moved = [batch for batch in moving if not (turn and self.is_spent) and self._climb(batch, turn)]
            if not turn:
                self._stock_up()
            moving = moved if turn else moving
        if self.experiment.aim.metric.is_cost:
            for batch in batches({place: self.axes[place].account for place in self._stocks}):
                for turn in range(1, constants.MOST_PASSES):
                    if self.is_spent or not self._climb(batch, turn):
                        break
        self._drop_small_changes()
        if self._stocks and not policies and not self.runner.interrupted:
            self._map_frontier()
        return self.leader

    def name(self, point: Point) -> str:
        """By how it differs from the leader."""
        moves = [(axis, level) for axis, level, led in zip(self.axes, point, self.leader, strict=True) if level != led]
        named = in_words({axis.path: axis.value(level) for axis, level in moves[:_MOST_NAMED]})
        return named + f" and {len(moves) - _MOST_NAMED} more" * (len(moves) > _MOST_NAMED)

    def changes_at(self, point: Point) -> dict[int, Change]:
        """Return by place each setting that a `point` changes."""
        edits = ((place, axis, axis.edits(point[place])) for place, axis in enumerate(self.axes))
        return {place: Change(edit, axis.account, {axis.path: axis.written}) for place, axis, edit in edits if edit}

    def _climb(self, batch: list[int], turn: int) -> bool:
        """Try a batch's ladders, and tell whether the leader moved."""
        before, rungs = self.leader, self._rungs(batch, turn)
        if not rungs or self.runner.interrupted:
            return False
        if len(batch) == 1:
            self._challenge(rungs, "Closing in")
        else:
            scenarios = {point: self.tried[point].scenario for point in (before, *rungs)}
            variables = {place: self.axes[place] for place in batch}
            events = RACE_EVENTS / 2 * (1 if batch[0] in self._stocks else self._size)  # stock is only being corrected
            if ladders := Ladders.of(self.experiment, scenarios, variables, events, turn):
                self._tune_prices(ladders, batch[0], turn)
        return self.leader != before

    def _rungs(self, batch: list[int], turn: int) -> list[Point]:
        """After the first pass, half go down as half go up, so that the workshop's load stays as it will be."""
        ladders = [self.axes[place].ladder(self.leader[place], turn) for place in batch]
        ladders = [ladder[::-1] if turn and number % 2 else ladder for number, ladder in enumerate(ladders)]
        rungs = []
        for step in range(max(map(len, ladders))):
            moves = {place: ladder[step] for place, ladder in zip(batch, ladders, strict=True) if step < len(ladder)}
            rungs.append(self._supported(placed(self.leader, moves, moves.values())))
        return [rung for rung in dict.fromkeys(rungs) if rung != self.leader]

    def _supported(self, point: Point) -> Point:
        """A point, less the moves that make no valid scenario, or that the inputs can't support."""
        while point != self.leader:
            made = self.variants.made(point)
            if isinstance(made, ScenarioError):
                keys = [problem.key for problem in made.problems]
            else:
                self.admit([point])
                found = [objection for objection in self.standing(point).objections if not objection.is_inherited]
                for objection in found:
                    alone = placed(point, *self._taken_back(point, [objection.key], others=True))
                    self.unsupported[objection.key] = self.name(alone), objection
                if not (keys := [objection.key for objection in found]):
                    break
            point = placed(point, *self._taken_back(point, keys))
        return point

    def _taken_back(self, point: Point, keys: list[str], others: bool = False) -> tuple[list[int], list[Level]]:
        """The leader's levels for the moves that bear on some keys, or for the `others`. Failing that, all bear."""
        subjects = {subject_of(self.variants.scenario, key) for key in keys}
        moved = [place for place, level in enumerate(point) if level != self.leader[place]]
        blamed = {place for place in moved if self.axes[place].account & subjects} or set(moved)
        places = [place for place in moved if (place in blamed) != others]
        return places, [self.leader[place] for place in places]

    def _guarded(self, point: Point, stage: str) -> Point:
        """A point, less the moves that a guard bars against the leader: one true saving is no licence for another."""
        point = self._supported(point)
        while point != self.leader and not self.standing(self.leader).violation:
            begin(self.experiment, [self.tried[point]], stage)
            if not (found := list(guarded_trade_offs(Standing(self.pair(point, self.leader))))):
                break
            self.trade_offs |= {(trade.kind, trade.subject): (self.name(point), trade) for trade in found}
            point = self._supported(placed(point, *self._taken_back(point, [trade.key for trade in found])))
        return point

    def _challenge(self, points: Iterable[Point], stage: str) -> None:
        """Let the best of some points take the lead, if it gains enough to matter."""
        entered = self.admit(points)
        begin(self.experiment, [self.tried[point] for point in entered], stage)
        best = self.race([self.leader, *(self._guarded(point, stage) for point in entered)], stage)
        self.leader = best if self.standing(self.leader).is_too_close or self.gains(best, self.leader) else self.leader

    def _walk(self, at: Callable[[int], Point], count: int, place: int, stride: int, finest: int, stage: str) -> int:
        """Find the best of `count` points in a row, of which the later are the safer, by halving a stride."""
        guarded = cache(lambda place: self._guarded(at(place), stage))
        visited = {place}
        while stride >= finest and not self.runner.interrupted:
            around = dict.fromkeys(min(max(place + step, 0), count - 1) for step in (0, -stride, stride))
            begin(self.experiment, [self.tried[point] for point in self.admit(map(at, around))], stage)
            if self.runner.interrupted:
                break
            free = [other for other in around if guarded(other) != self.leader or at(other) == self.leader]
            places = {guarded(other): other for other in reversed(free)}
            best = places[self.race(places, stage)] if places else max(around)
            if best not in visited:
                visited.add(place := best)
                continue
            place, stride = best, stride // 2
            verdicts = (self.pair(point, guarded(best)).verdict for point in places if point != guarded(best))
            is_flat = len(free) == len(around) and not any(found.matters and found.gap.is_clear for found in verdicts)
            if is_flat and not self.standing(guarded(best)).violation:
                break
        return place

    def _tune_prices(self, ladders: Ladders, batch: int, turn: int) -> None:
        """Walk along each shadow price in turn, over the proposals that it gives."""
        prices = {figure: self._prices.get((batch, figure), 0.0) for figure in ladders.priced}
        for figure in ladders.priced:
            offers = {price: ladders.proposal(prices | {figure: price}) for price in constants.SHADOW_PRICES}
            row = list(dict.fromkeys(offers.values()))
            start, stride = row.index(offers[prices[figure]]), max(len(row) // (8 if turn else 4), 1)
            best = row[self._walk(row.__getitem__, len(row), start, stride, 1, "Weighing")]
            if best != row[start]:
                prices[figure] = self._prices[batch, figure] = next(p for p, offer in offers.items() if offer == best)
        self._challenge([ladders.proposal(prices)], "Weighing")

    def _note_unpriced_stock(self) -> None:
        """It is left as written, as more would look free and less would save nothing."""
        unpriced = [(place, axis) for place, axis in enumerate(self.axes) if isinstance(axis, Stock) and not axis.price]
        for place, stock in unpriced[:_MOST_NAMED]:
            counts, batch = stock.holdings[0]
            self._supported(placed(self.leader, [place], [stock.level_of((counts[0] + 1, *counts[1:]), batch)]))

    def _stock_up(self, rough: bool = False) -> None:
        """Find the best list on the curve of marginal analysis, and again once simulation has corrected the curve."""
        stocks = [axis for axis in map(self.axes.__getitem__, self._stocks) if isinstance(axis, Stock)]
        as_written = self.variants.at(placed(self.leader, self._stocks, [0] * len(stocks)))
        if not (stocks and as_written) or not (demand := Demand(self.experiment, as_written, stocks)).tops:
            return
        by_loss = {loss: Lists(demand, loss) for loss in demand.losses}
        usual = by_loss[marginal.backorders]
        usual.share_out()
        first = self._best_list(usual, usual.curve(), rough=True)
        if rough:
            self._challenge([self._listed(usual, first)], "Stocking")
            return
        lean = self.variants.at(self._listed(usual, first))
        weights = demand.weights(lean, usual, first) if lean else None
        curves = [
            (lists, lists.curve(None if loss is marginal.unmet_claims else weights)) for loss, lists in by_loss.items()
        ]
        rivals = {self._listed(lists, self._best_list(lists, curve)): (lists, curve) for lists, curve in curves}
        self._challenge([self._listed(usual, first), *rivals], "Stocking")
        lists, curve = rivals.get(self.leader, curves[0])
        self._along_curve = lambda: self._spread_along(lists, curve)

    def _listed(self, lists: Lists, chosen: marginal.Counts) -> Point:
        return placed(self.leader, self._stocks, lists.levels(chosen))

    def _invested(self) -> float:
        """In the stocks that are searched, by the leader."""
        stocks = ((self.axes[place], self.leader[place]) for place in self._stocks)
        return sum(axis.price * sum(axis.counts(level)) for axis, level in stocks if isinstance(axis, Stock))

    def _best_list(self, lists: Lists, curve: marginal.Curve, rough: bool = False) -> marginal.Counts:
        elsewhere = stock_investment(self.tried[self.leader].scenario) - self._invested()
        budget = budget_of(self.experiment.aim) - elsewhere
        last = curve.last_within(budget)
        fullest = curve.best_within(budget) if last + 1 < len(curve) else curve.at(last)
        if budget < math.inf and self.experiment.aim.metric.unit != "¤":
            return fullest

        def chosen(place: int) -> marginal.Counts:
            return curve.at(place) if place <= last else fullest

        stride = 2 ** max(int(math.log2(last + 1)) - 2, 0)
        start = min(round(curve.last_within(self._invested()) / stride) * stride, last)
        finest = max(stride // 2, 1) if rough else 1
        place = self._walk(lambda at: self._listed(lists, chosen(at)), last + 2, start, stride, finest, "Stocking")
        return chosen(place)

    def _map_frontier(self) -> None:
        self.frontier = self.admit(self._along_curve())
        lists = [self.tried[point] for point in (self.leader, *self.frontier)]
        begin(self.experiment, lists, "Mapping")
        samples = list(map(self.experiment.sample, lists))
        allocate(self.runner, lambda: [self.experiment.next_look(samples)], "Mapping", RACE_EVENTS / 2)

    def _spread_along(self, lists: Lists, curve: marginal.Curve) -> list[Point]:
        """Lists at even steps of investment, from the barest to twice as far as the leader."""
        barest = curve.investments[0]
        reach = min(2 * self._invested() - barest, curve.investments[-1])
        last = max(curve.last_within(reach), min(constants.FRONTIER_POINTS, len(curve)) - 1)
        if last < constants.FRONTIER_POINTS:
            return [self._listed(lists, curve.at(place)) for place in range(last + 1)]
        budgets = np.linspace(barest, curve.investments[last], constants.FRONTIER_POINTS)
        return [self._listed(lists, curve.at(curve.last_within(budget))) for budget in budgets]

    def _drop_small_changes(self) -> None:
        """Take back those that can't show that they matter, the least first, while the whole stays as good."""
        changes = self.changes_at(best := self.leader)
        if not changes or self.runner.interrupted:
            return
        found = savings(self.experiment, self.tried[best], list(changes.values()), 2 * self.race_events)
        saved = {place: own for place, own in zip(changes, found, strict=True) if self._starts_as_written(place)}
        small = sorted((place for place, own in saved.items() if not own.is_clear), key=lambda p: saved[p].mean)
        spare = self.experiment.precision * self.pair(best, self.space.start).stake()
        for place in sorted(saved.keys() - small, key=lambda place: abs(saved[place].mean)):
            spare -= abs(saved[place].mean)
            small += [place] if spare >= 0 else []
        for count in dict.fromkeys(math.ceil(len(small) / 2**halvings) for halvings in range(4) if small):
            point = self._supported(placed(best, small[:count], (self.space.start[p] for p in small[:count])))
            self.race([best, point], "Simplifying")
            if self._is_as_good(point, best):
                self.leader = point
                return

    def _is_as_good(self, point: Point, best: Point) -> bool:
        pair, own = self.pair(point, best), self.standing(point)
        stands = not own.violation and not own.is_outdone_by(self.standing(best))
        is_as_sure = self.standing(best).is_too_close or not own.is_too_close
        return stands and is_as_sure and not pair.verdict.first_loses and pair.mean_gap <= self.near * pair.stake()

    def _starts_as_written(self, place: int) -> bool:
        return not self.axes[place].edits(self.space.start[place])
