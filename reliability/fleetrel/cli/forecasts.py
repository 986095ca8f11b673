"""The commands that set a scenario against the real fleet."""

from pathlib import Path

import fleetrel
from fleetrel.cli.options import Changes, Output, share
from fleetrel.cli.output import deliver, require_destinations

_CHANGES, _OUTPUT = Changes(), Output()


def backtest(
    file: Path,
    records: Path | None = None,
    /,
    *,
    roster: Path | None = None,
    replications: int | None = None,
    seed: int | None = None,
    changes: Changes = _CHANGES,
    output: Output = _OUTPUT,
) -> None:
    """Test whether a scenario reproduces the work orders that it was fitted to, or a later year's.

    Args:
        file: A scenario that the fit command wrote, edited or not.
        records: Other work orders with the same columns. Default: those that it was fitted to.
        roster: A table of when each vehicle of those other orders was observed.
        replications: How many histories to simulate. Default: 1,000, or fewer of a large fleet.
        seed: Default: 1.
    """
    require_destinations(output)
    scenario = changes.chosen(file)
    deliver(fleetrel.backtest(scenario, records, roster=roster, replications=replications, seed=seed), output)


def plan(
    file: Path,
    /,
    *,
    days: int = 90,
    cover: str = "95%",
    start: str | None = None,
    replications: int | None = None,
    seed: int | None = None,
    changes: Changes = _CHANGES,
    output: Output = _OUTPUT,
) -> None:
    """List what falls due on which vehicle, which parts are likely to fail, and what to order.

    Args:
        file: A scenario whose roster gives the vehicles as they are now, or one that the fit command wrote.
        days: How far to look ahead.
        cover: The chance with which each order is to cover its demand.
        start: The roster's date, such as 2027-03-01. Default: the last day of a fit's records, the scenario's
            start, or today.
        replications: How many futures to simulate. Default: 400, or as few as 100 of a large fleet.
        seed: Default: 1.
    """
    require_destinations(output)
    scenario, chance = changes.chosen(file), share("--cover", cover)
    deliver(fleetrel.plan(scenario, days, cover=chance, start=start, replications=replications, seed=seed), output)
