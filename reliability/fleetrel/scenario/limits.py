"""The sizes past which input is refused. Each is well above real use."""

MISTAKES = 50  # after which no more misspelt names are sought, as the remedy for each takes a search
FILE_BYTES = 1_000_000
NESTING = 30
VALUES = 100_000  # in one file, once its aliases are expanded
VEHICLES = 100_000  # with each type that may succeed them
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
    "systems": 1_000,
    "stores": 100,
    "strategies": 200,
}
SYSTEM_DEPTH = 10  # of systems within systems
SUCCESSORS = 10  # of one type, in turn
SHELVES = 20_000  # stocked options times stores
RATES = 20  # of one type's usage, or its running costs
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
