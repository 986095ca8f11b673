"""Savings that aren't: an alternative may not win by something that the scenario doesn't price.

A guard weighs an alternative against the scenario as written. To add one, write its function and list it in `GUARDS`.
Services left undone are weighed against the whole field instead, in `punctuality`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from fleetrel.scenario import Scenario
from fleetrel.studies.deciding.aims import Aim
from fleetrel.studies.deciding.guards.cases import Case, Guard, TradeOff, Verdict
from fleetrel.studies.deciding.guards.open_failures import may_stay_failed, more_open_failures
from fleetrel.studies.deciding.guards.punctuality import KEEPS_UP, Punctuality
from fleetrel.studies.deciding.guards.service import fewer_pull_outs, less_service
from fleetrel.studies.sampling.metrics import metric_named

__all__ = ["GUARDS", "KEEPS_UP", "Case", "Guards", "TradeOff", "Verdict"]

_COVER = ("pull_out", "coverage", "shortfall_hours")
GUARDS = (
    Guard(less_service, replaced_by=(*_COVER, "availability", "running_hours", "distance_km", "downtime_hours")),
    Guard(fewer_pull_outs, replaced_by=_COVER),
)
"""Those of a study that makes cost least."""


@dataclass(frozen=True)
class Guards:
    """Those that hold in one study."""

    against_written: tuple[Guard, ...]
    punctuality: Punctuality
    figures: tuple[str, ...]
    """The totals of single elements and services that they need kept."""

    @classmethod
    def of(cls, aim: Aim, scenarios: Sequence[Scenario]) -> "Guards":
        constrained = {each.metric.name for each in aim.constraints}
        on_time = [metric_named(name) for name in _watched_for_lateness(scenarios, constrained)]
        failed = {name: metric_named(f"elements.{name}.failed_hours") for s in scenarios for name in may_stay_failed(s)}
        guards = [*(GUARDS if aim.metric.is_cost and not aim.maximize else ())]
        guards += [Guard(partial(more_open_failures, name, each), (each.name,)) for name, each in failed.items()]
        return cls(
            tuple(guard for guard in guards if constrained.isdisjoint(guard.replaced_by)),
            Punctuality(tuple(on_time)),
            tuple(name for each in (*on_time, *failed.values()) for name in each.totals),
        )

    def __bool__(self) -> bool:
        return bool(self.against_written or self.punctuality.metrics)


def _watched_for_lateness(scenarios: Sequence[Scenario], constrained: set[str]) -> list[str]:
    """Each service's `on_time`, and each type's, since a large type can hide a small one. A constraint overrules it."""
    names = [f"services.{name}.on_time" for each in scenarios for name in each.services]
    if not any(name.endswith("on_time") for name in constrained):
        mixed = (each for each in scenarios if each.services and len(each.fleet) > 1)
        names += [f"fleet.{name}.on_time" for each in mixed for name in each.fleet]
    return [name for name in dict.fromkeys(names) if constrained.isdisjoint((name, "on_time"))]
