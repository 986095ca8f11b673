"""The sizes past which input is refused. Each is well above real use."""

FILE_BYTES = 1_000_000
NESTING = 30
VALUES = 100_000  # in one file, once its aliases are expanded
VEHICLES = 100_000
POSITIONS = 1_000  # of one element
PARTS = 2_000_000
STOCK = 1_000_000
ENTRIES = {
    "fleet": 100,
    "elements": 1_000,
    "services": 100,
    "conditions": 100,
    "workshops": 100,
    "seasons": 100,
    "strategies": 200,
}
WINDOWS = 200  # of one type's demand, or shifts of one workshop
DATES = 366  # of one service
MODES = 200  # of one element
RULES = 100  # of one on_failure
CREW = 1_000  # and jobs at once
REBUILDS = 1_000
LAWS = 100  # within one mixture or first_of
YEARS = 5_000  # of a horizon, a warm-up or a starting age
MAGNITUDE = 1e15  # of any number
TIMELINE_STEPS = 5_000
EVENTS = 200_000_000  # expected in one replication
