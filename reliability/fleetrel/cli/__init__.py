"""The `fleetrel` command. Everything is imported inside `main`, so that Ctrl-C is met there from the start."""

import sys
from collections.abc import Sequence

from fleetrel.cli.statuses import INTERRUPTED


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status. `arguments` are the process's own, unless given."""
    try:
        from fleetrel.cli.app import execute

        return execute(arguments)
    except (KeyboardInterrupt, Exception) as error:
        if not _interrupted(error):
            raise
        print("Interrupted.", file=sys.stderr)
        return INTERRUPTED


def _interrupted(error: BaseException | None) -> bool:
    """A library that is being imported may pass Ctrl-C on as another error."""
    if error is None:
        return False
    return isinstance(error, KeyboardInterrupt) or _interrupted(error.__cause__ or error.__context__)
