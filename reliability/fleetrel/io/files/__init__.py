"""Writing files so that nobody's work is lost.

Every file goes through `write_files`, which replaces only fleetrel's own results, never an input, and all or none.
"""

import os

from fleetrel.io.files.recognition import RESULT_FILE, checksum, saved_tables, sealed
from fleetrel.io.files.writing import (
    is_workbook,
    path_from,
    protect_input,
    require_new,
    require_tables_replaceable,
    require_writable,
    require_writable_kind,
    write_files,
)

PathLike = str | os.PathLike[str]

__all__ = [
    "RESULT_FILE",
    "PathLike",
    "checksum",
    "is_workbook",
    "path_from",
    "protect_input",
    "require_new",
    "require_tables_replaceable",
    "require_writable",
    "require_writable_kind",
    "saved_tables",
    "sealed",
    "write_files",
]
