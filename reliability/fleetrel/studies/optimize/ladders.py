"""Many settings, each tried at a few levels in the same runs, and what their own accounts then propose."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from fleetrel.scenario import Scenario
from fleetrel.sensors.sources import Floats
from fleetrel.statistics.intervals import t_value
from fleetrel.studies.deciding.experiment import Experiment
from fleetrel.studies.optimize.accounts import Accounts, figures_for
from fleetrel.studies.optimize.space import Level, Point, placed
from fleetrel.studies.optimize.variables import Number, Variable
from fleetrel.studies.sampling.allocator import Doubt, allocate
from fleetrel.studies.sampling.metrics import METRICS


class Ladders:
    """Each figure of each of a batch's accounts, at each rung of their ladders. The first rung is the leader."""

    def __init__(self, rungs: Sequence[Point], places: Sequence[int], figures: dict[str, Floats]) -> None:
        """Each of the `figures` is by rung, setting and replication. The first is the aim's."""
        self._rungs, self._places, self._figures = rungs, places, figures
        self._sizes = {figure: float(np.abs(own.mean(axis=2)).mean(axis=0).sum()) for figure, own in figures.items()}
        self._aim, *others = figures
        self.priced = [figure for figure in others if self._sizes[figure]]
        """The figures that may need a shadow price."""

    @classmethod
    def of(
        cls,
        experiment: Experiment,
        scenarios: Mapping[Point, Scenario],
        batch: Mapping[int, Variable],
        events: float,
        turn: int,
    ) -> "Ladders | None":
        """Simulate the rungs until each account's best is clear. Return None if the leader's run doesn't finish.

        Args:
            experiment: That of the search.
            scenarios: By rung, with the leader first.
            batch: The settings, by their places in a point.
            events: The work that may be spent past a first look.
            turn: The pass of the search.
        """
        accounts, figures = [variable.account for variable in batch.values()], figures_for(experiment.aim)
        books = Accounts(experiment, accounts, figures, turn)
        samples = {rung: books.sample(scenario) for rung, scenario in scenarios.items()}
        books.experiment.first_look(samples.values(), "Surveying")
        ran = {rung: sample for rung, sample in samples.items() if sample.count > 1 and sample.runs.stopped_at is None}
        if next(iter(scenarios)) not in ran:
            return None

        def read(figure: str) -> Floats:
            """For the same use as the leader's, since a fleet that stands in a queue wears nothing out."""
            count = min(sample.count for sample in ran.values())
            hours = np.array([sample.mean(METRICS["running_hours"], count) or 1.0 for sample in ran.values()])
            values = np.array([books.read(sample, accounts, figure, count) for sample in ran.values()])
            values *= (hours[0] / hours)[:, None, None]
            for column, (place, variable) in enumerate(batch.items()):
                if isinstance(variable, Number):
                    levels = [rung[place] for rung in ran]
                    values[:, column] = _smoothed(values[:, column], levels, experiment.runner.confidence)
            return values

        def doubts() -> Iterator[Doubt]:
            values = read(figures[0])
            best = values[values.mean(axis=2).argmin(axis=0), np.arange(len(batch))]
            could_gain = np.max(_noise(values - best) - (values - best).mean(axis=2), axis=0).sum()
            if could_gain > experiment.precision * abs(best.mean(axis=1).sum()):
                yield books.experiment.next_look(list(ran.values()))

        allocate(experiment.runner, doubts, "Surveying", events)
        return cls(list(ran), list(batch), {figure: read(figure) for figure in figures})

    def proposal(self, prices: dict[str, float]) -> Point:
        """Return each setting at its best rung under some shadow `prices`. A move must gain more than its noise."""
        size, scores = self._sizes[self._aim] or 1.0, self._figures[self._aim]
        for figure, price in prices.items():
            scores = scores + price * size / self._sizes[figure] * self._figures[figure]
        gaps = scores - scores[0]
        at_worst = gaps.mean(axis=2) + _noise(gaps)
        best = np.where(at_worst.min(axis=0) < -1e-12 * size, at_worst.argmin(axis=0), 0)
        levels = (self._rungs[rung][place] for rung, place in zip(best, self._places, strict=True))
        return placed(self._rungs[0], self._places, levels)


def _smoothed(values: Floats, levels: Sequence[Level], confidence: float) -> Floats:
    """Put one setting's figures on a parabola in the logarithm of its level, if only noise keeps them off it."""
    rungs = [rung for rung, level in enumerate(levels) if level]
    if len({levels[rung] for rung in rungs}) <= 3:
        return values
    logarithms = np.log([levels[rung] or 1.0 for rung in rungs])
    basis = np.linalg.qr(np.vander(logarithms - logarithms.mean(), 3))[0]
    misses = values[rungs] - basis @ (basis.T @ values[rungs])
    reach = t_value(values.shape[1], 1 - (1 - confidence) / len(rungs)) * _noise(misses)
    if np.all(np.abs(misses.mean(axis=1)) <= reach):
        values[rungs] -= misses
    return values


def _noise(values: Floats) -> Floats:
    """The standard error of the mean over replications."""
    return np.asarray(values.std(axis=-1, ddof=1) / math.sqrt(values.shape[-1]))
