"""What every result records about how it came to be."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from fleetrel.errors import InputError
from fleetrel.reportable import Reportable
from fleetrel.scenario import Scenario, describe
from fleetrel.scenario.values.units import YEAR
from fleetrel.studies import fitted
from fleetrel.studies.sampling.allocator import INTERRUPTED, LOST
from fleetrel.studies.sampling.runner import Runner
from fleetrel.version import __version__


@dataclass(frozen=True)
class About:
    title: str
    version: str
    seed: int
    engine: str
    replications: int
    stopped: str
    """One of fixed count, precision reached, cap reached, interrupted or workers lost."""
    confidence: float
    currency: str
    distance_unit: str
    """km or mi, as the scenario gives its distances."""
    processes: tuple[str, ...]
    """The names of the user's own, which ran beside the fleet."""
    horizon: str
    years: float
    vehicles: int
    bays: int | None
    """In all workshops. None where any has no limit."""
    document: dict[str, Any]
    """The scenario as written. Anything from Python stands as its name."""
    history: dict[str, Any] | None
    """Where it is a strategy, the scenario by which its used vehicles have lived."""
    inputs: pd.DataFrame
    laws: pd.DataFrame
    doubts: tuple[str, ...]

    @classmethod
    def of(
        cls,
        scenario: Scenario,
        runner: Runner,
        replications: int,
        stopped: str,
        processes: Sequence[object],
        rivals: Sequence[Scenario] = (),
    ) -> "About":
        if runner.interrupted:
            stopped, why = (LOST, f"{runner.lost}, so ") if runner.lost else (INTERRUPTED, "")
            warnings.warn(f"interrupted: {why}this result is partial, from {replications} replications", stacklevel=4)
        bays = [shop.bays for shop in scenario.all_workshops.values()]
        return cls(
            title=scenario.title,
            version=__version__,
            seed=runner.seed,
            engine="compiled" if "compiled" in runner.engines_used else "simpy",
            replications=replications,
            stopped=stopped,
            confidence=runner.confidence,
            currency=scenario.currency,
            distance_unit=scenario.distance_unit,
            processes=tuple(getattr(each, "__name__", type(each).__name__) for each in processes),
            horizon=str(scenario.horizon),
            years=scenario.horizon.value / YEAR,
            vehicles=sum(scenario.sizes.values()),
            bays=None if None in bays else sum(filter(None, bays)),
            document=plain(scenario.document),
            history=None if scenario.history is scenario else plain(scenario.history.document),
            inputs=pd.DataFrame(describe.inputs(scenario), columns=describe.InputRow._fields),
            laws=pd.DataFrame(describe.laws(scenario), columns=describe.LawRow._fields),
            doubts=(*describe.doubts(scenario, rivals), *fitted.doubts(scenario)),
        )


def require_scenario(scenario: object) -> Scenario:
    """Return what a user gave as a `scenario`, or refuse it."""
    if not isinstance(scenario, Scenario):
        raise InputError(f"expected a Scenario, not {type(scenario).__name__}; read a file with fleetrel.load")
    return scenario


def plain(value: Any) -> Any:
    """A document in JSON's types."""
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if hasattr(value, "item"):
        return value.item()
    return value if value is None or isinstance(value, str | int | float) else describe.written(value)


@dataclass(frozen=True, eq=False, repr=False)
class Study(Reportable):
    """The result of any study of a scenario."""

    about: About
    scenario: Scenario | None = field(metadata={"saved": False})
    """In a reopened result, None if it needs a roster or Python that isn't at hand."""

    @property
    def seed(self) -> int:
        return self.about.seed

    @property
    def version(self) -> str:
        return self.about.version

    @property
    def partial(self) -> bool:
        """Whether Ctrl-C, or the loss of its workers, cut it short."""
        return self.about.stopped in (INTERRUPTED, LOST)
