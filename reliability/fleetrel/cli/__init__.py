"""The `fleetrel` command. Everything is imported inside `main`, so that Ctrl-C is met there from the start."""

import atexit
import gc
import sys
from collections.abc import Sequence

BAD_INPUT, INTERRUPTED = 2, 130  # exit statuses
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status. `arguments` are the process's own, unless given."""
    if arguments is None:
        _collect_garbage_seldom()
    try:
        from fleetrel.cli.app import execute

        return execute(arguments)
    except (KeyboardInterrupt, Exception) as error:
        if not _interrupted(error):
            raise
        print("Interrupted.", file=sys.stderr)
        return INTERRUPTED


def _collect_garbage_seldom() -> None:
    """Python would spend a fifth of a short command searching the libraries for garbage, as they load and at exit."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def _interrupted(error: BaseException | None) -> bool:
    """A library that is being imported may pass Ctrl-C on as another error."""
    if error is None:
        return False
    return isinstance(error, KeyboardInterrupt) or _interrupted(error.__cause__ or error.__context__)
