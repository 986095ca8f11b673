"""The list of commands. Each imports what it needs when it runs, so that the rest start quickly."""

import errno
import os
import sys
from collections.abc import Callable, Sequence

from cyclopts import App, CycloptsError, Parameter

from fleetrel.cli import BAD_INPUT, INTERRUPTED, fitting, forecasts, scenarios, studies
from fleetrel.cli.output import complain, readable_streams
from fleetrel.errors import FleetrelError
from fleetrel.version import __version__

app = App(
    name="fleetrel",
    help="Simulate a vehicle fleet's failures, maintenance, availability and cost.",
    version=__version__,
    help_format="plaintext",
    default_parameter=Parameter(negative=()),
)
_COMMANDS: tuple[Callable[..., object], ...] = (
    scenarios.new,
    scenarios.check,
    scenarios.convert,
    studies.run,
    studies.compare,
    studies.sweep,
    studies.optimize,
    studies.sensitivity,
    scenarios.trace,
    fitting.fit,
    forecasts.backtest,
    forecasts.plan,
    studies.report,
    studies.size,
    scenarios.schema,
)
for place, command in enumerate(_COMMANDS):
    app.command(command, sort_key=place)


@readable_streams()
def execute(arguments: Sequence[str] | None) -> int:
    """Run a command, and return its exit status. A command returns True if its result is partial."""
    try:
        command, bound, _ = app.parse_args(arguments, exit_on_error=False, print_error=False)
        partial = command(*bound.args, **bound.kwargs)
        sys.stdout.flush()
    except (FleetrelError, CycloptsError) as error:
        complain(str(error))
        return BAD_INPUT
    except OSError as error:  # standard output is a closed pipe, or on a full disk
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second for a closed pipe
            complain(str(error))
        return 1
    return INTERRUPTED if partial else 0
