"""Writing files so that a failure never harms what was there."""

import os
import tempfile
from pathlib import Path
from uuid import uuid4

from fleetrel.errors import InputError

PathLike = str | os.PathLike[str]


def write_files(contents: dict[Path, bytes]) -> None:
    """Write each file beside its place, and only when all are whole put them in place."""
    drafts = {path: path.with_name(f".{uuid4().hex}.part") for path in contents}
    try:
        for path, data in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path].write_bytes(data)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from None
    finally:
        for draft in drafts.values():
            if os.path.lexists(draft):
                draft.unlink()


def require_writable(path: Path, *, folder: bool = False) -> None:
    """Find out now, and not after a long run, whether a file or a folder of files can be written."""
    try:
        if path.exists() and path.is_dir() != folder:
            raise InputError(f"can't write {path}: it is a {'file' if folder else 'folder'}")
        place = next(each for each in (path, *path.absolute().parents) if each.exists()) if folder else path.parent
        tempfile.TemporaryFile(dir=place).close()
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from None


def require_new(path: Path) -> None:
    """For a scenario, which may hold someone's work."""
    if os.path.lexists(path):
        raise InputError(f"{path} already exists; give another name, or remove it first")
    require_writable(path)
