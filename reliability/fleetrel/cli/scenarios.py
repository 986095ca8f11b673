"""The commands that write, check and trace a scenario."""

from importlib import resources
from pathlib import Path

import fleetrel
from fleetrel.cli.options import Changes, Engine, Whole
from fleetrel.cli.output import complain, console, print_json, require_folder
from fleetrel.io.files import require_new, write_files

_CHANGES = Changes()


def new(file: Path, /) -> None:
    """Write a commented scenario to start from.

    Args:
        file: Where to write it. An existing file is never replaced.
    """
    require_new(file)
    write_files({file: resources.files("fleetrel.cli").joinpath("starter.yaml").read_bytes()})
    complain(f"Wrote {file}. Edit it, then run: fleetrel check {file}")


def check(file: Path, /, *, json: bool = False, changes: Changes = _CHANGES) -> None:
    """Validate a scenario, and say back what was understood.

    Args:
        file: A scenario file.
        json: Print JSON instead of tables.
    """
    from fleetrel.report import terminal
    from fleetrel.report.page import input_tables
    from fleetrel.scenario import describe

    scenario = changes.chosen(file)
    inputs, laws, doubts = describe.inputs(scenario), describe.laws(scenario), list(describe.doubts(scenario))
    if json:
        tables = {"inputs": [row._asdict() for row in inputs], "laws": [row._asdict() for row in laws]}
        print_json({**tables, "notes": doubts})
        return
    screen = console()
    screen.print(terminal.literal(f"{scenario.title} is a valid scenario.", "bold"))
    terminal.show_tables(screen, input_tables(inputs, laws, most=len(inputs) + len(laws)))
    for doubt in doubts:
        screen.print(terminal.literal(f"Note: {doubt}", "yellow"))


def trace(
    file: Path,
    /,
    *,
    replication: Whole = 0,
    seed: Whole = None,
    engine: Engine = "auto",
    vehicle: str | None = None,
    out: Path | None = None,
    json: bool = False,
    changes: Changes = _CHANGES,
) -> None:
    """Print one replication's event log. Times are in hours.

    Args:
        file: A scenario file.
        replication: Which, from 0.
        seed: Default: 1.
        engine: Both give the same events.
        vehicle: Only this vehicle's events, such as "bus 3".
        out: Write trace.csv to this folder, instead of printing.
        json: Print JSON instead of a table.
    """
    from fleetrel.errors import InputError, suggest
    from fleetrel.report import brief, frames, terminal

    scenario = changes.chosen(file)
    if out:
        require_folder(out, ["trace.csv"])
    events = fleetrel.trace(scenario, replication or 0, seed, engine)
    if vehicle is not None:
        if vehicle not in (names := list(events["vehicle"].unique())):
            raise InputError(f"there is no vehicle '{vehicle}'; {suggest(vehicle, filter(None, names))}")
        events = events[events["vehicle"] == vehicle]
    if out:
        write_files({out / "trace.csv": frames.as_csv(events)})
        complain(f"Wrote {out / 'trace.csv'}")
    if json:
        print_json(brief.rows(events))
    elif not out:
        print(terminal.long_table(events))


def schema() -> None:
    """Print the JSON Schema of scenario files, with which editors can complete and check them."""
    from fleetrel.scenario.schema import json_schema

    print_json(json_schema())
