"""Where each figure of a replication is kept, in one flat list of numbers.

The list starts with the fleet's figures. Then come blocks, whose offsets `Layout` gives: an account for
each element, service and vehicle, then the shelves, vehicle types, monitor steps, years and mileage bands.
"""

from dataclasses import dataclass
from typing import Final

COST_CATEGORIES: Final = (
    "new parts",
    "refurbished parts",
    "repairs",
    "services",
    "labour",
    "failures",
    "road calls",
    "scrap",
    "holding",
    "downtime",
    "shortfall",
    "bays",
    "ownership",
)
(
    OPTION_COST,  # plus the option's kind
    _,
    _,
    SERVICE_COST,
    LABOUR_COST,
    FAILURE_COST,
    ROAD_CALL_COST,
    SCRAP_COST,
    HOLDING_COST,
    DOWNTIME_COST,
    SHORTFALL_COST,
    BAY_COST,
    VEHICLE_COST,
) = range(13)

DOWNTIME_CAUSES: Final = (
    "recovery",
    "waiting for parts",
    "waiting for a bay",
    "closed hours",
    "corrective work",
    "planned work",
)
IN_RECOVERY, FOR_PARTS, FOR_BAY, CLOSED, CORRECTIVE, PLANNED = range(13, 19)

PRESENT_COST, BAY_WAIT, BAYS_GIVEN, VALUE_AT_START, VALUE_AT_END, STOCK_VALUE, FLEET_SIZE = range(19, 26)

# An element's, a service's or a vehicle's account
FAILURES, ROAD_CALLS, REPLACEMENTS, SERVICES, DOWNTIME, COST = range(6)
JOBS, SUBJECT_SIZE = 6, 9  # an element's jobs, by the option's kind
VISITS, RUNNING, STOPPED, FIRST_STOP, VEHICLE_SIZE = range(6, 11)

# A shelf
CLAIMS, MET, PART_HOURS, EMPTY_HOURS, BOUGHT, SHELF_SIZE = range(6)

# A step of the monitor. Its last figures are downtime, one for each vehicle type.
STEP_FAILURES, STEP_COST, STEP_RUNNING, STEP_QUEUE, STEP_WORKED, STEP_DOWNTIME = range(6)

# A mileage band
BANDS: Final = 16
BAND_FAILURES, BAND_USE = 0, BANDS

OVERHEAD: Final = FLEET_SIZE
"""The account of costs that belong to no element or service."""


@dataclass(frozen=True)
class Block:
    start: int
    count: int
    size: int

    def __getitem__(self, index: int) -> int:
        return self.start + index * self.size

    @property
    def end(self) -> int:
        return self[self.count]

    def column(self, figure: int) -> slice:
        """One figure of every member."""
        return slice(self.start + figure, self.end, self.size)


@dataclass(frozen=True)
class Layout:
    subjects: Block
    """The overhead's account, then each element's and each service's."""
    vehicles: Block
    """The last account takes the costs that belong to no vehicle."""
    shelves: Block
    groups: tuple[Block, ...]
    """For each vehicle type, the running hours spent with 0, 1, 2… of its vehicles down."""
    steps: Block
    years: Block
    bands: Block
    modes: Block

    @classmethod
    def of(cls, subjects: int, sizes: list[int], shelves: int, steps: int, years: int, modes: int) -> "Layout":
        shapes = [(1 + subjects, SUBJECT_SIZE), (sum(sizes) + 1, VEHICLE_SIZE), (shelves, SHELF_SIZE)]
        shapes += [(steps, STEP_DOWNTIME + len(sizes)), (years, 1), (1, 2 * BANDS), (modes, 1)]
        blocks: list[Block] = []
        for count, size in [*shapes, *((size + 1, 1) for size in sizes)]:
            blocks.append(Block(blocks[-1].end if blocks else FLEET_SIZE, count, size))
        return cls(blocks[0], blocks[1], blocks[2], tuple(blocks[7:]), *blocks[3:7])

    @property
    def size(self) -> int:
        return self.groups[-1].end
