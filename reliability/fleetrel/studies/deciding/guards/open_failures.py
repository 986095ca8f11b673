"""Testing less for a hidden failure, or leaving a defect for longer, is no saving unless that risk has a price."""

import math

from fleetrel.scenario import Scenario
from fleetrel.studies.deciding.constraints import Margins
from fleetrel.studies.deciding.guards.cases import Case, TradeOff, Verdict
from fleetrel.studies.sampling.metrics import Metric
from fleetrel.studies.sampling.rare_events import care_of

_ALLOWED = 0.02  # the share by which hours failed may rise unremarked


def may_stay_failed(scenario: Scenario) -> list[str]:
    """The elements whose parts a vehicle runs on without. Where some are `needed`, their loss shows in its stops."""
    return [
        name
        for name, element in scenario.elements.items()
        if not element.needed and (element.hides or any(map(element.defers, element.failure_modes.values())))
    ]


def more_open_failures(name: str, failed_hours: Metric, case: Case) -> Verdict | None:
    scenario, written = case.candidate.scenario, case.written.scenario
    if name not in scenario.elements or name not in written.elements or scenario.elements[name].cost_per_hour_failed:
        return None
    if _attention(scenario, name) == _attention(written, name) or case.is_worse:
        return None
    more = case.change(failed_hours)
    scale = case.as_written(failed_hours) + max(more.mean, 0.0) or 1.0
    price, key = case.saving / more.mean if more.mean > 0 else math.nan, f"elements.{name}.cost_per_hour_failed"
    lost = "hours in working order", more.mean, more.mean / scale
    margins = Margins(*(_ALLOWED - end / scale for end in (more.high, more.mean, more.low)))
    return Verdict(margins, TradeOff("open failures", name, *lost, case.saving, price, key), case)


def _attention(scenario: Scenario, name: str) -> object:
    """The settings that say how soon its failures are found and put right."""
    element = scenario.elements[name]
    deferral = element.defer_at_most, [(mode.effect, mode.ground_after) for mode in element.failure_modes.values()]
    return deferral, element.hides and (care_of(scenario, name), element.replace_at, element.opportunity_at)
