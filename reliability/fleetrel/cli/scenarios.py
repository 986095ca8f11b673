"""The commands that write, check and trace a scenario."""

from importlib import resources
from pathlib import Path

import fleetrel
from fleetrel.cli.options import Changes, Engine, Whole
from fleetrel.cli.output import complain, console, print_json, require_folder
from fleetrel.errors import InputError, suggest
from fleetrel.io.files import is_workbook, require_new, write_files

_CHANGES = Changes()
_SPARE_KEYS = {
    "settings": ("start", "workshop.mechanics", "costs.downtime_per_hour", "costs.discount_rate"),
    "fleet": ("roster", "price", "retire_at"),
    "elements": ("needed", "replace_at"),
    "services": ("inspects.brakes", "replaces"),
}
"""Keys that the starting workbook leaves blank, for users to fill in."""


def new(file: Path, /) -> None:
    """Write a scenario to start from, as commented YAML or as a workbook.

    Args:
        file: Where to write it: a workbook if it ends in .xlsx, and else YAML. An existing file is never replaced.
    """
    require_new(file)
    starter = resources.files("fleetrel.cli").joinpath("starter.yaml").read_bytes()
    if is_workbook(file):
        from fleetrel.scenario.workbook.writing import to_workbook
        from fleetrel.scenario.yaml_text import unsettled_value

        preface = "The figures are invented: put in your own."
        starter = to_workbook(unsettled_value(starter.decode()), file, _SPARE_KEYS, preface)
    write_files({file: starter})
    complain(f"Wrote {file}. Edit it, then run: fleetrel check {file}")


def convert(file: Path, to: Path, /, *, changes: Changes = _CHANGES) -> None:
    """Write a scenario again, as a workbook or as YAML.

    Comments, notes and formulas stay in the original.

    Args:
        file: A scenario file.
        to: A new file: a workbook if it ends in .xlsx, and else YAML.
    """
    require_new(to)
    if changes.strategy:
        raise InputError("convert keeps every strategy, so it takes no --strategy")
    complain(f"Wrote {changes.load(file).write(to)}")


def check(file: Path, /, *, json: bool = False, changes: Changes = _CHANGES) -> None:
    """Validate a scenario, and say back what was understood.

    Args:
        file: A scenario file.
        json: Print JSON instead of tables.
    """
    from fleetrel.report import terminal
    from fleetrel.report.pages.scenario import notes, tables
    from fleetrel.scenario import describe

    scenario = changes.chosen(file)
    if json:
        inputs, laws = ([row._asdict() for row in rows(scenario)] for rows in (describe.inputs, describe.laws))
        print_json({"inputs": inputs, "laws": laws, "notes": notes(scenario)})
        return
    screen = console()
    screen.print(terminal.literal(f"{scenario.title} is a valid scenario.", "bold"))
    terminal.show_tables(screen, tables(scenario))
    for note in notes(scenario):
        screen.print(terminal.literal(f"Note: {note}", "yellow"))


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
    from fleetrel.io.csv_text import as_csv
    from fleetrel.report import brief, terminal

    scenario = changes.chosen(file)
    if out:
        require_folder(out, ["trace.csv"])
    events = fleetrel.trace(scenario, replication or 0, seed, engine)
    if vehicle is not None:
        if vehicle not in (names := list(events["vehicle"].unique())):
            raise InputError(f"no event is of a vehicle '{vehicle}'; {suggest(vehicle, filter(None, names))}")
        events = events[events["vehicle"] == vehicle]
    if out:
        write_files({out / "trace.csv": as_csv(events)})
        complain(f"Wrote {out / 'trace.csv'}")
    if json:
        print_json(brief.rows(events))
    elif not out:
        print(terminal.long_table(events))


def schema() -> None:
    """Print the JSON Schema of scenario files, with which editors can complete and check them."""
    from fleetrel.scenario.schema import json_schema

    print_json(json_schema())
