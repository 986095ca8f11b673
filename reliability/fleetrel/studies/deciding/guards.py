"""The guards: default constraints, under which no alternative wins by giving up something that has no price.

A constraint of the user's on the same matter takes a guard's place.
"""

from collections.abc import Iterator

from fleetrel.scenario import Scenario
from fleetrel.studies import constants
from fleetrel.studies.deciding.aim import Aim
from fleetrel.studies.deciding.constraints import Constraint
from fleetrel.studies.deciding.pairs import Pair
from fleetrel.studies.sampling.metrics import METRICS, metric_named
from fleetrel.studies.sampling.rare_events import care_of

LESS_SERVICE, PULL_OUT, OPEN_FAILURES, LATE_SERVICES = "less service", "pull-out", "open failures", "late services"
_COVER = {"pull_out", "coverage", "shortfall_hours"}
_SERVICE = {*_COVER, "availability", "running_hours", "distance_km", "downtime_hours"}
_SHORTFALL_PRICE = "costs.shortfall_per_hour"


def guards_of(pair: Pair) -> Iterator[Constraint]:
    """Yield the guards on the first of a `pair`, whose second is the scenario as written."""
    aim, scenario = pair.experiment.aim, pair.first.scenario
    constrained = _constrained(aim)
    slack = constants.KEEPS_UP_SLACK / constants.KEEPS_UP
    for name in _watched_for_lateness(scenario, constrained):
        yield Constraint(metric_named(name), True, constants.KEEPS_UP, slack=slack, guard=LATE_SERVICES)
    if pair.first is pair.second or not pair.count or pair.gap(noise_only=True).low > 0:
        return  # it has no gain to be doubted
    saves_money = aim.metric.is_cost and not aim.maximize
    if (saves_money or aim.metric.name == "mission_success") and constrained.isdisjoint(_SERVICE):
        yield from _less_service(pair)  # a vehicle that is parked for planned work can't fail its mission
    if saves_money and constrained.isdisjoint(_COVER):
        yield from _fewer_pull_outs(pair)
    yield from (guard for guard in _open_failures(pair) if guard.metric.name not in constrained)


def watched_figures(aim: Aim) -> tuple[str, ...]:
    """Return the totals of single elements, services and types that a study with an `aim` must keep."""
    names = []
    for scenario in aim.catalogue.scenarios:
        names += _watched_for_lateness(scenario, _constrained(aim))
        names += [f"elements.{name}.failed_hours" for name in _may_stay_failed(scenario)]
    totals = (total for name in dict.fromkeys(names) for total in metric_named(name).totals)
    return (*aim.catalogue.figures, *totals)


def _constrained(aim: Aim) -> set[str]:
    names = (constraint.metric.name for constraint in aim.constraints)
    return {"pull_out" if name.startswith("pull_out.") else name for name in names}


def _watched_for_lateness(scenario: Scenario, constrained: set[str]) -> list[str]:
    """Each service's `on_time`, and each type's, since a large type can hide a small one."""
    names = [f"services.{name}.on_time" for name in scenario.services]
    if names and len(scenario.fleet) > 1 and not any(name.endswith("on_time") for name in constrained):
        names += [f"fleet.{name}.on_time" for name in scenario.fleet]
    return [name for name in names if constrained.isdisjoint((name, "on_time"))]


def _less_service(pair: Pair) -> Iterator[Constraint]:
    """Fewer running hours are no saving unless they have a price, which a duty that is dropped never has."""
    duties = _duty_hours(pair.first.scenario) / _duty_hours(pair.second.scenario)
    per_use = pair.experiment.aim.metric.bottom in ("distance_km", "running_hours")
    if pair.experiment.aim.metric.is_cost and _prices_service(pair) and (duties >= 1 - 1e-9 or per_use):
        return
    saving, stake = max(-pair.mean_gap, 0.0), pair.stake()
    share_saved = saving / (stake + saving) if stake > 0 else float(pair.gap(noise_only=True).high < 0)
    allowed = max(constants.HOURS_ALLOWED, share_saved / constants.WORTH_IT)
    times = (1 - allowed) * (duties if per_use else 1.0)  # by the km or the hour, a smaller job is as good as a larger
    yield Constraint(
        METRICS["running_hours"], True, 0.0, times, constants.HOURS_ALLOWED, LESS_SERVICE, _SHORTFALL_PRICE
    )


def _fewer_pull_outs(pair: Pair) -> Iterator[Constraint]:
    """A missed peak loses few hours, and is what a fleet is judged on."""
    if not _prices_service(pair):
        allowed = constants.POINTS_ALLOWED
        yield Constraint(METRICS["pull_out"], True, -allowed, 1.0, allowed / 2, PULL_OUT, _SHORTFALL_PRICE)


def _prices_service(pair: Pair) -> bool:
    """A vehicle that is sold is never down, so a price on downtime misses the duties that it would have filled."""
    scenario, written = pair.first.scenario, pair.second.scenario
    sizes = {name: vehicle.duties.size for name, vehicle in scenario.fleet.items()}
    sells = any(sizes.get(name, 0) < vehicle.duties.size for name, vehicle in written.fleet.items())
    return bool(scenario.costs.shortfall_per_hour or (scenario.costs.downtime_per_hour and not sells))


def _duty_hours(scenario: Scenario) -> float:
    return sum(vehicle.duties.hours_each * scenario.sizes[name] for name, vehicle in scenario.fleet.items())


def _open_failures(pair: Pair) -> Iterator[Constraint]:
    """Testing less for a hidden failure, or leaving a defect for longer, is no saving unless that risk has a price."""
    scenario, written, allowed = pair.first.scenario, pair.second.scenario, constants.FAILED_HOURS_ALLOWED
    for name in _may_stay_failed(scenario):
        unpriced = name in written.elements and not scenario.elements[name].cost_per_hour_failed
        if unpriced and _attention(scenario, name) != _attention(written, name):
            metric, key = metric_named(f"elements.{name}.failed_hours"), f"elements.{name}.cost_per_hour_failed"
            yield Constraint(metric, False, 0.0, 1 + allowed, allowed, OPEN_FAILURES, key)


def _may_stay_failed(scenario: Scenario) -> list[str]:
    """The elements whose parts a vehicle runs on without. Where some are `needed`, their loss shows in its stops."""
    return [
        name
        for name, element in scenario.elements.items()
        if not scenario.is_redundant(name)
        and (element.hides or any(map(element.defers, element.failure_modes.values())))
    ]


def _attention(scenario: Scenario, name: str) -> object:
    """The settings that say how soon its failures are found and put right."""
    element = scenario.elements[name]
    deferral = element.defer_at_most, [(mode.effect, mode.ground_after) for mode in element.failure_modes.values()]
    return deferral, element.hides and (care_of(scenario, name), element.replace_at, element.opportunity_at)
