"""Options and services in words."""

from collections.abc import Iterator

from fleetrel.scenario.keys.options import Job, New, Option, Refurbished, Repair
from fleetrel.scenario.keys.sections import Description
from fleetrel.scenario.keys.services import Inspection, Service
from fleetrel.scenario.values.dates import month_name
from fleetrel.scenario.wording.values import about, figure, limit_in_words, money, other_keys, percent

_OF_JOBS = "price time labour crew workshop"
_OF_OPTIONS = (
    "restoration kijima life life_factor turnaround stock benches scrap max_rebuilds reorder_at lead_time warranty"
)
_OF_SERVICES = "every fixed dates at not_within early ground_after includes replaces inspects rejuvenates"


def job_in_words(scenario: Description, job: Job) -> str:
    time = scenario.time_of(job)
    text = f"costs {money(job.price)}" if job.price else "has no price"
    text += f" and takes {about(time) if time.mean else 'no time'}"
    if job.work.in_days is not None and time is not job.work:
        text += " of working time"
    if job.workshop:
        text += f" at {job.workshop}"
    return text + (f" with a crew of {job.crew}, or {figure(time.mean * job.crew)} person-h" if job.crew > 1 else "")


def option_in_words(scenario: Description, name: str, option: Option) -> str:
    details = ", ".join(_details(option))
    return f"{name} {job_in_words(scenario, option)}" + (f" ({details})" if details else "")


def _details(option: Option) -> Iterator[str]:
    if isinstance(option, Repair):
        wear = "all wear" if option.kijima == 2 else "the wear since the last repair"
        partly = f"removes {percent(option.restoration)} of {wear}, Kijima {'I' * option.kijima}"
        yield {0.0: "leaves it as bad as old", 1.0: "leaves it as good as new"}.get(option.restoration, partly)
    if isinstance(option, Refurbished):
        factors = " then ".join(f"{factor:g}" for factor in option.life_factors)
        yield f"lasts {about(option.life)}" if option.life else f"life × {factors}"
    if isinstance(option, Refurbished) and option.turnaround:
        yield f"pool of {option.stock or 0}, back in {about(option.turnaround)}"
        yield from [f"{option.benches} at a time"] if option.benches else []
        yield from [f"{percent(option.scrap)} scrapped"] if option.scrap else []
        yield from [f"scrapped after rebuild {option.max_rebuilds}"] if option.max_rebuilds else []
    elif isinstance(option, New) and option.shelved:
        yield f"stock of {option.stock}" if option.stock else "none stocked"
        yield from [f"reordered at {option.reorder_at}"] if option.reorder_at is not None else []
        if option.lead_time:
            yield "never resupplied" if option.never_resupplied else f"delivered in {about(option.lead_time)}"
    if isinstance(option, New) and option.warranty:
        yield f"under warranty for {limit_in_words(option.warranty)}"
    yield from other_keys(option, f"{_OF_JOBS} {_OF_OPTIONS}")


def service_phrases(scenario: Description, service: Service) -> Iterator[str]:
    yield _when(service) + (f", up to {percent(service.early)} early" if service.early else "")
    if service.not_within:
        yield f"skipped if retirement is within {limit_in_words(service.not_within)}"
    if service.ground_share is not None:
        yield f"grounds the vehicle once overdue by {percent(service.ground_share)} of its interval"
    if service.ground_limit:
        yield f"grounds the vehicle once overdue by {limit_in_words(service.ground_limit)}"
    yield job_in_words(scenario, service)
    tasks = {
        "includes": service.includes,
        "replaces": service.replaces,
        "inspects": [f"{name} ({_inspection(each)})" for name, each in service.inspections.items()],
        "rejuvenates": [f"{name} (removes {percent(share)} of wear)" for name, share in service.rejuvenates.items()],
    }
    yield from (f"{verb} {', '.join(names)}" for verb, names in tasks.items() if names)
    yield from other_keys(service, f"{_OF_JOBS} {_OF_SERVICES}")


def _when(service: Service) -> str:
    if service.dates:
        return "each year on " + ", ".join(f"{day} {month_name(month)}" for month, day in service.dates)
    if service.at:
        return f"once, at an age of {limit_in_words(service.at)}"
    counted = ", counted from when it was due" if service.fixed else ""
    return f"every {limit_in_words(service.every)}{counted}" if service.every else "never due by itself"


def _inspection(inspection: Inspection) -> str:
    words = [f"finds {percent(inspection.chance)}"] if inspection.above is None else []
    words += [f"measured at {percent(inspection.chance)} of visits"] if not words and inspection.chance < 1 else []
    words += [f"replaced above {percent(inspection.above)} worn"] if inspection.above is not None else []
    words += [f"read with an error of {percent(inspection.error)}"] if inspection.error else []
    return ", ".join([*words, *other_keys(inspection, "chance above error")])
