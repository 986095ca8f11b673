"""Each element's and service's own account, by which many settings are judged in the same few runs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from fleetrel.scenario import Scenario
from fleetrel.sensors.sources import Floats
from fleetrel.studies.deciding.aim import Aim
from fleetrel.studies.deciding.experiment import Experiment
from fleetrel.studies.optimize.variables import Account, subject_of
from fleetrel.studies.sampling.batches import Keep
from fleetrel.studies.sampling.metrics import Metric
from fleetrel.studies.sampling.samples import Sample
from fleetrel.studies.sampling.totals import stock_levels

COST, WORK, DOWNTIME, INVESTMENT = "cost", "work", "downtime_hours", "stock_investment"
_JOBS = {"new_parts": "new", "refurbished_parts": "refurbished", "repairs": "repair", "services": ""}
_APART = 2**44  # replications between those that propose a change and those that test it
_FIGURE_OF = {
    "failures": "failures",
    "unstopped": "failures",
    "road_calls": "road_calls",
    "stock_investment": INVESTMENT,
    **dict.fromkeys(("labour_hours", "worked_hours", "services_on_time", "visits", "planned_replacements"), WORK),
}


def figure_for(metric: Metric) -> str:
    """Return the figure of an account that tells most about a `metric`. Less of it is better."""
    total = (metric.bottom if metric.between_events else metric.numerator) or ""
    return _FIGURE_OF.get(total.rpartition(".")[2], COST if metric.unit == "¤" else DOWNTIME)


def figures_for(aim: Aim) -> list[str]:
    """Return an `aim`'s own figure, and then those that may need a shadow price: all else that jobs draw on."""
    return list(dict.fromkeys([*map(figure_for, aim.metrics), WORK, DOWNTIME]))


class Accounts:
    """Runs that keep some figures of some accounts. They have luck of their own."""

    def __init__(
        self, experiment: Experiment, accounts: Iterable[Account], figures: Sequence[str], turn: int = 0
    ) -> None:
        """Each pass of a search has its `turn`, so that one's bad luck isn't repeated."""
        self._cost = "long_run_cost" if experiment.aim.metric.long_run else "cost"
        counted = [name for figure in figures if figure != INVESTMENT for name in self._counted(figure)]
        names = [f"{subject}.{name}" for subject in sorted(set().union(*accounts)) for name in counted]
        recipe = experiment.recipe
        figured = replace(
            recipe, keep=Keep.TOTALS, first=recipe.first + _APART * (1 + turn), figures=(*recipe.figures, *names)
        )
        self.experiment = experiment.afresh(figured)

    def sample(self, scenario: Scenario) -> Sample:
        return self.experiment.sample(self.experiment.alternative("", scenario))

    def read(self, sample: Sample, accounts: Sequence[Account], figure: str, count: int) -> Floats:
        """Return a `figure` of each of some `accounts`, in each of the first `count` replications of a `sample`."""
        scenario, invested = sample.scenario, Counter[str]()
        for path, (level, price, _) in stock_levels(scenario).items() if figure == INVESTMENT else ():
            invested[subject_of(scenario, path)] += level * price  # type: ignore[assignment]
        found = np.zeros((len(accounts), count))
        for row, account in zip(found, accounts, strict=True):
            for subject in sorted(account):
                row += invested[subject]
                for name in self._counted(figure) if figure != INVESTMENT else ():
                    weight = _hours_of(scenario, subject, name) if figure == WORK else 1.0
                    row += weight * sample.total(f"{subject}.{name}", count) if weight else 0.0
        return found

    def _counted(self, figure: str) -> list[str]:
        return list(_JOBS) if figure == WORK else [self._cost if figure == COST else figure]


def _hours_of(scenario: Scenario, subject: str, counter: str) -> float:
    """The mean time in a bay of the job that a counter counts."""
    section, _, name = subject.partition(".")
    if section == "services":
        job = scenario.services.get(name) if counter == "services" else None
    else:
        job = getattr(scenario.elements[name], _JOBS[counter], None)
    return scenario.time_of(job).mean if job else 0.0
