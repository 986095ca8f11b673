"""The largest tables that are read. Each limit is checked before the memory is spent."""

from typing import NamedTuple

from fleetrel.errors import InputError

ROWS = 5_000_000
CELLS = 100_000_000


class Sizes(NamedTuple):
    """The most that a kind of file may have. The defaults are for records."""

    file_bytes: int = 500_000_000
    unpacked_bytes: int = 1_000_000_000
    rows: int = ROWS
    cells: int = CELLS


LARGE = Sizes()
SMALL = Sizes(file_bytes=20_000_000, unpacked_bytes=50_000_000, rows=120_000, cells=3_000_000)
"""For a scenario's workbook, which may hold a roster, and for a parts list."""


def require_within(name: str, size: int, limit: int, what: str) -> None:
    """Refuse a file whose `size`, in `what`, is over a `limit`."""
    if size > limit:
        raise InputError(
            f"{name} has {size:,} {what}, and the limit is {limit:,}; "
            "split it, or save only the rows and columns that are needed"
        )
