"""Writing files so that nobody's work is lost.

Every file goes through `write_files`, which replaces only fleetrel's own results, never an input, and all or none.
"""

import os
import shutil
import stat
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from fleetrel.errors import InputError
from fleetrel.io.own_files import is_own, saved_tables

PathLike = str | os.PathLike[str]

_SHARING_VIOLATION = 32  # Windows's error code
_inputs: set[tuple[int, ...]] = set()


def protect_input(path: Path) -> None:
    """Note that this process has read a file, so that it never replaces it, under this name or another."""
    _inputs.add(_identity(path))


def write_files(contents: Mapping[Path, bytes], stale: Sequence[Path] = ()) -> None:
    """Write all the files or none. A link stays a link, and a replaced file keeps its permissions.

    Args:
        contents: Each file's bytes. A file that exists must be fleetrel's own, or already hold just these bytes.
        stale: Earlier results to remove in the same step.
    """
    changes: dict[Path, bytes | None] = {path: None for path in stale if path not in contents}
    changes |= {path: data for path, data in contents.items() if not _holds(path, data)}
    for path in changes:
        with _naming(path):
            _require_replaceable(path)
    with ExitStack() as scratch:
        steps = {path: _Step(path, data, scratch) for path, data in changes.items()}
        for path, step in steps.items():
            with _naming(path):
                step.prepare(undoable=len(steps) > 1)
        with ExitStack() as undoing:
            for path, step in steps.items():
                with _naming(path):
                    step.take()
                undoing.callback(step.undo)
            undoing.pop_all()


def require_writable(path: Path, *, folder: bool = False) -> None:
    """Find out now, and not after a long run, whether a file or a folder of files can be written."""
    with _naming(path):
        if not folder:
            _require_replaceable(path)
        elif path.exists() and not path.is_dir():
            raise InputError(f"can't write {path}: it is a file")
        real = _real(path)
        place = next(filter(Path.exists, (real, *real.parents))) if folder else real.parent
        probe = _scratch_name(place)  # not `tempfile`, which on Windows retries a refusal for hours
        probe.touch(exist_ok=False)
        probe.unlink()


def require_tables_replaceable(folder: Path) -> None:
    """Find out now whether the tables of the result in a folder can make way for another's."""
    with _naming(folder):
        tables = saved_tables(folder)
    for table in tables:
        require_writable(table)


def require_new(path: Path) -> None:
    """For a scenario, which may hold someone's work."""
    if os.path.lexists(path):
        raise InputError(f"{path} already exists; give another name, or remove it first")
    require_writable_kind(path)
    require_writable(path)


def path_from(folder: Path, file: Path) -> str:
    """How a scenario in a `folder` names a `file`: by a relative path or, on another Windows drive, a whole one."""
    start, target = _real(folder), _real(file)
    return (Path(os.path.relpath(target, start)) if target.drive == start.drive else target).as_posix()


def is_workbook(path: Path) -> bool:
    """Whether a file's name says that it is one."""
    return path.suffix.casefold() in (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def require_writable_kind(path: Path) -> None:
    """Refuse the name of a kind of workbook that fleetrel can't write."""
    if is_workbook(path) and path.suffix.casefold() != ".xlsx":
        other = path.with_suffix(".xlsx").name
        raise InputError(f"can't write {path}: workbooks are written as .xlsx; try {other}")


class _Step:
    """One file's writing or, with no data, its removal. The new and the old wait beside it under hidden names."""

    def __init__(self, path: Path, data: bytes | None, scratch: ExitStack) -> None:
        self.target, self.data = path if data is None else _real(path), data
        self.draft, self.backup = _scratch_name(self.target.parent), _scratch_name(self.target.parent)
        for spare in (self.draft, self.backup):
            scratch.callback(_discard, spare)

    def prepare(self, *, undoable: bool) -> None:
        if self.data is None:
            return
        self.target.parent.mkdir(parents=True, exist_ok=True)
        if self.target.exists():
            _create_like(self.target, self.draft)
            if undoable:
                _create_like(self.target, self.backup)
                shutil.copy2(self.target, self.backup)
        self.draft.write_bytes(self.data)

    def take(self) -> None:
        if self.data is None:
            self.target.replace(self.backup)
        else:
            self.draft.replace(self.target)

    def undo(self) -> None:
        if os.path.lexists(self.backup):
            self.backup.replace(self.target)
        else:
            self.target.unlink()


def _require_replaceable(path: Path) -> None:
    try:
        found = path.stat()
    except FileNotFoundError:
        return
    if stat.S_ISDIR(found.st_mode):
        raise InputError(f"can't write {path}: it is a folder")
    if _identity(path) in _inputs:
        raise InputError(f"{path} was read as an input, so it isn't replaced; write somewhere else")
    _require_closed(path)
    if not stat.S_ISREG(found.st_mode) or (found.st_size and not is_own(path)):
        raise InputError(
            f"{path} already exists, and isn't a result as fleetrel wrote it; write somewhere else, or remove it first"
        )
    if not (found.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(f"can't write {path}: it is read-only")


def _require_closed(path: Path) -> None:
    """Windows won't replace a file that is open. Asking for its sole use finds that out, and changes nothing."""
    if sys.platform == "win32":
        import _winapi

        try:
            handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
        except OSError as error:
            if error.winerror != _SHARING_VIOLATION:
                raise
            raise InputError(f"can't write {path}: it is open in another program; close it first") from None
        _winapi.CloseHandle(handle)


def _holds(path: Path, data: bytes) -> bool:
    with _naming(path):
        return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _create_like(model: Path, path: Path) -> None:
    """An empty file with another's owner and permissions, as far as the file system allows."""
    found = model.stat()
    path.touch(0o600, exist_ok=False)
    for owner in ((-1, found.st_gid), (found.st_uid, -1)) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(path, *owner)
    with suppress(OSError):
        shutil.copymode(model, path)


def _identity(path: Path) -> tuple[int, ...]:
    found = path.stat()
    return found.st_dev, found.st_ino, found.st_mtime_ns, found.st_size


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _scratch_name(folder: Path) -> Path:
    return folder / f".{uuid4().hex}.part"


def _discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror or error}") from None
