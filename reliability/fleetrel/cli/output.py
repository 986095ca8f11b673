"""Results go to standard output. Progress and messages go to standard error."""

import io
import json
import logging
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from fleetrel.cli.options import Output
from fleetrel.io.files import require_tables_replaceable, require_writable
from fleetrel.io.own_files import RESULT_FILE
from fleetrel.text import printable, readable

if TYPE_CHECKING:
    from rich.console import Console


class _Readable:
    """A text stream that takes any text, though it may have a code page, as a pipe on Windows does."""

    def __init__(self, stream: io.TextIOWrapper) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(readable(text, self._stream.encoding))
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def readable_streams() -> Iterator[None]:
    """Within this, no character ends the command or comes out as a code."""
    with redirect_stdout(_readable(sys.stdout)), redirect_stderr(_readable(sys.stderr)):
        yield


def _readable(stream: TextIO) -> Any:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    stream.reconfigure(errors="backslashreplace")  # for a file's name that isn't valid text
    return _Readable(stream)


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    return Console(file=stream, highlight=False, width=None if stream.isatty() else 120)


def complain(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2, allow_nan=False))


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float, float], None]]:
    from rich import progress

    columns = ("{task.description}", progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn())
    bar = progress.Progress(*columns, console=console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    task, handler = bar.add_task("Starting", total=None), _Messages()
    logging.getLogger("fleetrel").addHandler(handler)
    try:
        with bar, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "interrupted|.* tasks .* (cancel|not used)")  # the result says so
            yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)
    finally:
        logging.getLogger("fleetrel").removeHandler(handler)


def require_destinations(output: Output, tables: Iterable[str] = ()) -> None:
    """Before the work starts, refuse an `output` that can't be written. `tables` are its CSV files, where known."""
    from fleetrel import report

    for path in output.report:
        report.require_report_path(path)
    if output.out:
        require_folder(output.out, [RESULT_FILE, *tables])
        require_tables_replaceable(output.out)


def require_folder(folder: Path, names: Iterable[str]) -> None:
    """Refuse a folder in which files of these names can't be written."""
    require_writable(folder, folder=True)
    for name in names if folder.exists() else ():
        require_writable(folder / name)


def deliver(result: Any, output: Output, text: str | None = None, write: Callable[[], str] | None = None) -> bool:
    """Show a result, or `text` in its place, and write its files. Returns whether it is partial.

    The files are written even if nobody reads the output to its end. `write` writes one more, and says so.
    """
    from fleetrel.report import brief, pages, terminal

    try:
        if text is not None:
            print(text, end="")
        elif output.json:
            print_json(brief.brief(result))
        else:
            terminal.show(console(), pages.page_of(result))
    finally:
        if output.out:
            complain(f"Wrote {result.save(output.out)}")
        for path in output.report:
            complain(f"Wrote {result.report(path)}")
        if write:
            complain(write())
    partial = bool(getattr(result, "partial", False))
    if partial:
        complain("Interrupted: this result is partial.")
    return partial
