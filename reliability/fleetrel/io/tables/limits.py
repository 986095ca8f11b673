"""The largest tables that are read. Each limit is checked before the memory is spent."""

from fleetrel.errors import InputError

FILE_BYTES = 500_000_000
UNPACKED_BYTES = 1_000_000_000
ROWS = 5_000_000
CELLS = 100_000_000


def require_within(name: str, size: int, limit: int, what: str) -> None:
    """Refuse a file whose `size`, in `what`, is over a `limit`."""
    if size > limit:
        raise InputError(
            f"{name} has {size:,} {what}, and the limit is {limit:,}; "
            "split it, or save only the rows and columns that are needed"
        )
