"""What the model assumes, for the scenario at hand."""

from collections.abc import Iterator

from fleetrel.report import written
from fleetrel.report.digits import listing
from fleetrel.studies.about import About

STORES_DONT_LEND = (
    "Stores don't lend to each other: a job waits for its own store's supplier, even if another has the part."
)


def assumptions(about: About) -> Iterator[str]:
    used = written.features(about)
    fitted = ", but for the uncertainty of fitted laws where that is stated" * ("uncertainty" in used)
    yield f"Intervals allow for the noise of simulation and for rare failures. They take the inputs as right{fitted}."
    for topic in (_parts, _vehicles, _workshop, _money):
        yield from topic(used)
    if about.processes:
        yield f"Your own processes act on the fleet too, and may override any of this: {listing(about.processes)}."
    if about.document.get("strategies"):
        yield "All this is for the scenario as written. A strategy differs by the settings listed for it."


def _parts(used: set[str]) -> Iterator[str]:
    damage = ", but for the secondary damage that is stated" * ("damages" in used)
    yield f"Parts fail independently of each other{damage}. Distance and running time stop while a vehicle is down."
    if "deferred" in used:
        yield "A part with a deferred failure stays in use and can fail again, unless that failure ended its life."
    if "hidden" in used:
        yield "A hidden failure lasts until a service finds it. The vehicle counts as available meanwhile."
    if "systems" in used and not used.isdisjoint(("needed", "at_least")):
        yield "Back-ups run all the time. Working parts go on ageing while the vehicle runs, in a failed copy too."
    if "supplied_by" in used:
        yield f"{STORES_DONT_LEND} A part with no stock or lead time given is always at hand."
    elif not used.isdisjoint(("stock", "lead_time", "turnaround")):
        yield "One store serves the whole fleet. A part with no stock or lead time given is always at hand."
    else:
        yield "Spare parts are always at hand."


def _vehicles(used: set[str]) -> Iterator[str]:
    if not used.isdisjoint(("distance_per_day", "distance_per_year")):
        yield "Every vehicle on duty covers distance at its type's mean speed."
    if "required" in used:
        cover = "Only types that share duties cover" if "duties_of" in used else "No type covers"
        yield f"Demand is the same every week, with no holidays. {cover} for another."
    if not used.isdisjoint(("starting_age", "roster")):
        yield "Used vehicles have lived by the scenario's rules so far, with no waits."
    else:
        yield "Every vehicle starts new" + (", before the warm-up." if "warm_up" in used else ".")
    if not used.isdisjoint(("retire_at", "successor", "purchases")):
        when = "when the cap on purchases allows, and runs on until then" if "purchases" in used else "at once"
        by = "its successor's type, or else its own" if "successor" in used else "the same type"
        yield f"A vehicle that reaches its retirement is replaced {when}. The new one is of {by}."
    elif "roster" in used:
        yield "No vehicle is retired for its age, unless its roster gives a date."
    else:
        yield "No vehicle is retired for its age."


def _workshop(used: set[str]) -> Iterator[str]:
    order = "side by side, up to its workshop's limit" if "jobs_at_once" in used else "one after another"
    if "mechanics" in used:
        yield f"The jobs of a visit are done {order}. A job with less than its crew is slower in proportion."
        yield "Any mechanic can do any job, and nobody is ever absent. Those on shifts are paid even when idle."
    else:
        yield f"The jobs of a visit are done {order}. Mechanics are never short, and are paid only for hours worked."
    if not used.isdisjoint(("bays", "mechanics")):
        yield "Stopped vehicles are served first. A vehicle that is due for planned work runs on until it is called in."
    else:
        yield "There is always a free bay."


def _money(used: set[str]) -> Iterator[str]:
    prices = "All prices rise at the one rate of inflation" if "inflation" in used else "Prices don't change over time"
    discount = " Only present and long-run costs are discounted." * ("discount_rate" in used)
    yield f"Parts are paid for when they are fitted. {prices}.{discount}"
    if "retire_at" in used:
        yield "A new vehicle's price, less the old one's resale, is booked whole when it is bought."
    if "warranty" in used:
        yield "Every claim under a warranty is refunded: the job's price, but not its labour."
    if used.isdisjoint(("downtime_per_hour", "shortfall_per_hour", "guarantee")):
        yield "Time out of service has no price, so costs leave it out."
