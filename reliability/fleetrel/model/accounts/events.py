"""The events of a trace."""

from typing import Final

from fleetrel.model.accounts.categories import Names

EVENTS = Names()
FAILURE = EVENTS.add("failure")
DEFERRED_FAILURE = EVENTS.add("deferred failure")
ROAD_CALL = EVENTS.add("road call")
BOOKING = EVENTS.add("booking")
STOP = EVENTS.add("stop")
QUEUE = EVENTS.add("queue")
BAY = EVENTS.add("bay")
CORRECTIVE_JOB = EVENTS.add("corrective job")
PLANNED_REPLACEMENT = EVENTS.add("planned replacement")
SERVICE = EVENTS.add("service")
BACK_UP = EVENTS.add("back up")
DUTY = EVENTS.add("duty")
CLAIM_MET = EVENTS.add("claim met")
CLAIM_WAITS = EVENTS.add("claim waits")
ORDER = EVENTS.add("order")
SCRAP = EVENTS.add("scrap")
ARRIVAL = EVENTS.add("arrival")
OFF_DUTY = EVENTS.add("off duty")
HIDDEN_FAILURE = EVENTS.add("hidden failure")
FOUND = EVENTS.add("found")
GROUNDED = EVENTS.add("grounded")
TRANSFER = EVENTS.add("transfer")
OVERFLOW = EVENTS.add("overflow")
OVERTIME = EVENTS.add("overtime")
REFUND = EVENTS.add("warranty")
WRITE_OFF = EVENTS.add("write-off")
RETIREMENT = EVENTS.add("retirement")
MECHANIC_LENT = EVENTS.add("mechanic lent")
BAY_LENT = EVENTS.add("bay lent")
STILL_DOWN = EVENTS.add("still down")
OVERDUE = EVENTS.add("overdue")
PURCHASE = EVENTS.add("purchase")

CLOCKS = Names()
"""The detail of work that is overdue at time 0. Its hours are running hours, but for the calendar's."""
BY_DISTANCE = CLOCKS.add("odometer")
BY_HOURS = CLOCKS.add("hour meter")
BY_CALENDAR = CLOCKS.add("calendar")

FAILURES: Final = (FAILURE, DEFERRED_FAILURE, HIDDEN_FAILURE)
"""The detail of these is a mode's number."""
AT_WORKSHOPS: Final = (BOOKING, QUEUE, BAY, TRANSFER, OVERFLOW, OVERTIME, BAY_LENT, MECHANIC_LENT)
"""And of these a workshop's. Any other's is an option's."""
LOG_FIELDS: Final = ("time", "event", "vehicle", "subject", "position", "detail", "hours", "cost")
