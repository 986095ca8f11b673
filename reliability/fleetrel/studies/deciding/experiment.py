"""A study's alternatives, on common random numbers, and the counts of replications at which it looks at them."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from fleetrel import pricing
from fleetrel.scenario import BASELINE, Scenario
from fleetrel.scenario.values.units import YEAR
from fleetrel.studies import constants
from fleetrel.studies.deciding.aim import Aim
from fleetrel.studies.deciding.ownership import purchase_of
from fleetrel.studies.sampling.allocator import MOST_UNASKED, Doubt
from fleetrel.studies.sampling.batches import Keep, Recipe
from fleetrel.studies.sampling.look_ahead import LookAhead, look_ahead_of
from fleetrel.studies.sampling.metrics import Metric
from fleetrel.studies.sampling.runner import Runner
from fleetrel.studies.sampling.runs import ParameterSets, Runs, is_fitted
from fleetrel.studies.sampling.samples import Sample

_Answer = TypeVar("_Answer")
_MOST_FOR_REPORT = 20_000  # replications of a horizon that decides nothing


class Alternative:
    def __init__(
        self,
        name: str,
        scenario: Scenario,
        written: Scenario,
        recipe: Recipe,
        sets: ParameterSets,
        like: "Alternative | None" = None,
    ) -> None:
        """It pays for its fleet against `written`, and shares the runs of `like` if only their prices differ."""
        self.name, self.scenario, self.purchase = name, scenario, purchase_of(scenario, written)
        self.look_ahead = look_ahead_of(scenario)
        self._prices = None
        if like and Keep.HOLDINGS in recipe.keep and not recipe.processes:
            self._prices = pricing.repriced(like.scenario, scenario, Keep.UNPRICED in recipe.keep)
        self._like = like if self._prices is not None else None
        self._recipe, self._sets = replace(recipe, bought=self.purchase.bought), sets
        self.samples: dict[float | None, Sample] = {}

    @property
    def is_repriced(self) -> bool:
        return self._like is not None

    @property
    def horizon(self) -> Sample:
        return self.sample(None)

    def sample(self, hours: float | None) -> Sample:
        """Return its replications over a look-ahead of so many `hours` or, with None, over the horizon."""
        if hours not in self.samples:
            if self._like:
                runs = self._like.sample(hours).runs
            else:
                ahead = LookAhead.of(self.scenario, hours) if hours else None
                runs = Runs(self.scenario, replace(self._recipe, look_ahead=ahead), self._sets)
            self.samples[hours] = Sample(runs, self.scenario, self._prices, self.purchase)
        return self.samples[hours]


@dataclass(frozen=True, eq=False)
class Experiment:
    runner: Runner
    aim: Aim
    precision: float
    """A gap below this share of the cost at stake is a tie."""
    recipe: Recipe
    sets: ParameterSets
    written: Alternative
    fixed: int | None = None
    """The user's count of replications, at which there is one look."""
    least: int = constants.LEAST_REPLICATIONS
    most: int = MOST_UNASKED
    first_look_events: float = constants.FIRST_LOOK_EVENTS
    shortest: float = 0.0
    longest: float = math.inf
    """Bounds on every look-ahead, in hours."""
    _memo: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls,
        runner: Runner,
        aim: Aim,
        precision: float,
        recipe: Recipe,
        fixed: int | None = None,
        most: int | None = None,
        most_sets: int = constants.PARAMETER_SETS,
    ) -> "Experiment":
        """Begin with a pilot of the scenario as written, which is the first of the aim's catalogue.

        Args:
            runner: It runs the replications.
            aim: What to decide by.
            precision: The share of the cost at stake below which a gap is a tie.
            recipe: What to keep.
            fixed: The user's count of replications, if any.
            most: Or else the user's cap on them.
            most_sets: Of fitted parameters, where replications are cheap.
        """
        scenarios, most = aim.catalogue.scenarios, int(fixed or most or MOST_UNASKED)
        scenario, recipe = scenarios[0], replace(recipe, processes=aim.catalogue.processes, charges_unfilled=True)
        times_longer = look_ahead_of(scenario) / scenario.horizon.value
        planned = min(most, constants.FIRST_LOOK_MOST) * len(scenarios) * (times_longer if aim.metric.long_run else 1)
        runner.pilot([pilot := Runs(scenario, recipe)], int(planned))
        work = pilot.effort * times_longer
        recipe = replace(recipe, most_failures=max(constants.RUNAWAY * work, constants.LEAST_RUNAWAY))
        affordable = int(constants.BUDGET / 10 / work / len(scenarios))
        size = min(max(affordable, constants.PARAMETER_SETS), most_sets, max(most // 2, 2))
        sets = ParameterSets(size if any(map(is_fitted, scenarios)) else 1, runner.seed)
        written = Alternative(BASELINE, scenario, scenario, recipe, sets)
        if sets.size == 1:
            written.samples[None] = Sample(pilot, purchase=written.purchase)
        experiment = cls(runner, aim, precision, recipe, sets, written, fixed and int(fixed), most=most)
        return experiment._short_of_runaway(int(planned / times_longer)) if aim.metric.long_run else experiment

    def _short_of_runaway(self, planned: int) -> "Experiment":
        """Where the scenario as written runs away, every look-ahead ends well before that."""
        self.runner.pilot([runs := self.sample(self.written).runs], planned)
        if runs.stopped_at is None:
            return self
        return replace(self, longest=max(math.floor(runs.stopped_at / 2) * YEAR, self.written.scenario.horizon.value))

    def with_one_look_ahead(self) -> "Experiment":
        """Return the same with every pair weighed over the longest, so that many alternatives need one run each."""
        return replace(self, shortest=max(map(look_ahead_of, self.aim.catalogue.scenarios)))

    def by(self, metric: Metric) -> "Experiment":
        """Return the same, on the same replications, but deciding by another `metric`."""
        return replace(self, aim=replace(self.aim, metric=metric))

    def afresh(self, recipe: Recipe, sets: ParameterSets | None = None) -> "Experiment":
        """Return the same with no replications yet, under another `recipe`, and perhaps other parameter `sets`."""
        scenario, sets = self.written.scenario, sets or self.sets
        return replace(self, recipe=recipe, sets=sets, written=Alternative(BASELINE, scenario, scenario, recipe, sets))

    def alternative(
        self, name: str, scenario: Scenario, like: Alternative | None = None, written: Scenario | None = None
    ) -> Alternative:
        """Make an alternative.

        Args:
            name: What results call it.
            scenario: What it simulates.
            like: One whose runs it shares, if the two differ only in prices.
            written: The fleet that it starts from, where that isn't the study's.
        """
        return Alternative(name, scenario, written or self.written.scenario, self.recipe, self.sets, like)

    def remember(self, key: Hashable, make: Callable[[], _Answer]) -> _Answer:
        """Return what `make` gave the first time that it was asked under this `key`."""
        if key not in self._memo:
            self._memo[key] = make()
        answer: _Answer = self._memo[key]
        return answer

    def look_ahead(self, *alternatives: Alternative) -> float:
        """Return the hours over which some `alternatives` are weighed: the longest of their look-aheads."""
        return min(max(self.shortest, *(alternative.look_ahead for alternative in alternatives)), self.longest)

    def sample(self, alternative: Alternative) -> Sample:
        """Return the sample that gives an `alternative`'s own value of the aim's metric."""
        return alternative.sample(self.look_ahead(alternative) if self.aim.metric.long_run else None)

    def looks(self, samples: Iterable[Sample]) -> Iterator[int]:
        """Yield the counts at which some `samples` are looked at. They double, and depend on no other sample."""
        count = self.least if self.sets.size == 1 else 2 * self.sets.size
        effort = max(sample.runs.pilot_effort * self.runner.slowdown(sample.runs) for sample in samples)
        while 2 * count <= min(constants.FIRST_LOOK_MOST, self.first_look_events / effort):
            count *= 2
        while count < self.most and not self.fixed:
            yield count
            count *= 2
        yield self.most

    def next_look(self, samples: Sequence[Sample]) -> Doubt:
        """Return the replications that some `samples` need for their next look."""
        have = min(sample.count for sample in samples)
        count = next((count for count in self.looks(samples) if count > have), 0)
        return {sample.runs: count for sample in samples if count}

    def first_look(self, samples: Iterable[Sample], stage: str = "Simulating") -> None:
        """Give each of some `samples` its first replications, whatever the budget, in a `stage` of the progress bar."""
        listed = list(samples)
        self.runner.extend({sample.runs: next(self.looks([sample])) for sample in listed}, stage)
        if self.recipe.processes and not self.runner.interrupted:
            known = self.remember("records", set[str])
            known.update(name for sample in listed for name in sample.runs.records)
            self.aim.catalogue.learn(known)

    def begin_horizon(self, alternatives: Iterable[Alternative]) -> None:
        """Give the reported figures of some `alternatives` a few replications, so that Ctrl-C leaves a result."""
        brief = replace(self, fixed=None)
        samples = (alternative.horizon for alternative in alternatives)
        self.runner.extend({sample.runs: next(brief.looks([sample])) for sample in samples})

    def finish_horizon(self, alternatives: Iterable[Alternative], events: float | None = None) -> None:
        """Give the reported figures of some `alternatives` so many `events`, or a quarter of what deciding took."""
        samples = [alternative.horizon for alternative in alternatives]
        runs = dict.fromkeys(sample.runs for sample in samples)
        enough = max(self.runner.affordable(events or self.runner.spent / 4, runs), 10)
        self.runner.extend(dict.fromkeys(runs, self.fixed or min(enough, _MOST_FOR_REPORT, self.most)))
        self.first_look(samples)
