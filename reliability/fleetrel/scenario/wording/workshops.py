"""A workshop in words."""

from collections.abc import Iterator

from fleetrel.scenario.keys.sections import Description
from fleetrel.scenario.keys.workshops import Shop
from fleetrel.scenario.values.units import Clock
from fleetrel.scenario.wording.values import (
    about,
    counted,
    figure,
    money,
    other_keys,
    percent,
    quantity,
    schedule_in_words,
    span_of,
    weekly_hours,
)

FULL_TIME = 40.0
"""Hours a week, for saying posts as people."""
_SAID = "bays open mechanics shifts productive jobs_at_once overtime labour_per_hour transfer overflow"


def workshop_phrases(scenario: Description, shop: Shop) -> Iterator[str]:
    written = scenario.workshops.get(shop.name, scenario.workshop)
    bays = "unlimited bays" if shop.bays is None else counted(shop.bays, "bay")
    yield f"{bays}, open {schedule_in_words(shop.open)}"
    for shift in written.shifts:
        rate = f" at {money(shift.labour_per_hour)} an hour" if shift.labour_per_hour is not None else ""
        yield f"a shift of {counted(shift.mechanics, 'mechanic')} on {weekly_hours(shift)}{rate}"
    if shop.counted:
        people = f"{figure(round(shop.paid_hours / FULL_TIME, 1))} people at {FULL_TIME:g} h"
        posts = span_of([each.mechanics or 0 for each in shop.staffing])
        yield f"mechanics at work: {posts}, paid for {figure(shop.paid_hours)} h a week, which is {people}"
    else:
        yield "unlimited mechanics, paid only for their work"
    if written.labour_per_hour is not None:
        yield f"labour costs {money(written.labour_per_hour)} an hour"
    if shop.productive < 1:
        yield f"{percent(shop.productive)} of mechanics' time goes into jobs"
    if shop.jobs_at_once > 1:
        yield f"{shop.jobs_at_once} jobs at once on a vehicle"
    if shop.overtime_at_most:
        yield f"overtime up to {figure(shop.overtime_at_most)} h past closing, at {shop.overtime_pay:g} times the rate"
    if shop.transfer.mean:
        yield f"a transfer takes {about(shop.transfer)} each way"
    if written.overflow:
        wait, after = f"{figure(shop.overflow_after)} open hours", written.overflow.after
        wait = f"{quantity(after)} ({wait})" if after.clock is Clock.CALENDAR else wait
        yield f"a vehicle that has waited {wait} goes to {shop.overflow_to}"
    yield from other_keys(written, _SAID)
