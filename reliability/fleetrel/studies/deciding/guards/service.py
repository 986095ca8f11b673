"""Giving less service is no saving, unless service has a price."""

import math

from fleetrel.scenario import Scenario
from fleetrel.studies.deciding.constraints import Margins
from fleetrel.studies.deciding.guards.cases import Case, TradeOff, Verdict
from fleetrel.studies.sampling.metrics import METRICS

_HOURS_ALLOWED = 0.001  # the share of running hours that may go unremarked
_WORTH_IT = 10  # a share of cost saved that is so many times the share of hours lost is a true saving
_PULL_OUT_ALLOWED = 0.01
_KEY = "costs.shortfall_per_hour"


def less_service(case: Case) -> Verdict | None:
    """Fewer running hours are no saving unless they have a price, which a duty that is dropped never has."""
    hours = METRICS["running_hours"]
    duties = _duty_hours(case.candidate.scenario) / _duty_hours(case.written.scenario)
    per_use = case.metric.bottom in ("distance_km", "running_hours")
    if _prices_service(case) and (duties >= 1 - 1e-9 or per_use):
        return None
    run, cost = case.as_written(hours), case.as_written(case.metric)
    if not (run > 0 and cost > 0):
        return None
    dearer, more = case.change(case.metric), case.change(hours)
    scale = duties if per_use else 1.0  # by the km or the hour, a smaller job is as good as a larger
    gained = [(1 + end / run) / scale - 1 for end in (more.low, more.mean, more.high)]
    allowed = math.inf if dearer.low > 0 else max(_HOURS_ALLOWED, -dearer.mean / cost / _WORTH_IT)
    saving, lost = case.saving, -more.mean
    trade_off = TradeOff("less service", "", "running hours", lost, -gained[1], saving, _each(saving, lost), _KEY)
    return Verdict(Margins(*(allowed + share for share in gained)), trade_off, case)


def fewer_pull_outs(case: Case) -> Verdict | None:
    """A missed peak loses few hours, and is what a fleet is judged on."""
    if _prices_service(case):
        return None
    more = case.change(METRICS["pull_out"])
    if not math.isfinite(more.mean) or case.is_worse:
        return None
    days = -more.mean * float(case.written.sample(case.span).total("rise_days")[0])
    price = _each(case.saving, case.change(METRICS["shortfall_hours"]).mean)
    trade_off = TradeOff("pull-out", "", "pull-outs", days, -more.mean, case.saving, price, _KEY)
    return Verdict(Margins(*(_PULL_OUT_ALLOWED + end for end in (more.low, more.mean, more.high))), trade_off, case)


def _prices_service(case: Case) -> bool:
    """A vehicle that is sold is never down, so a price on downtime misses the duties that it would have filled."""
    scenario, written = case.candidate.scenario, case.written.scenario
    sizes = {name: vehicle.duties.size for name, vehicle in scenario.fleet.items()}
    sells = any(sizes.get(name, 0) < vehicle.duties.size for name, vehicle in written.fleet.items())
    return bool(scenario.costs.shortfall_per_hour or (scenario.costs.downtime_per_hour and not sells))


def _duty_hours(scenario: Scenario) -> float:
    return sum(vehicle.duties.hours_each * scenario.sizes[name] for name, vehicle in scenario.fleet.items())


def _each(saving: float, lost: float) -> float:
    return saving / lost if lost > 0 else math.nan
