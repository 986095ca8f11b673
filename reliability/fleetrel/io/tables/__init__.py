"""Tables as people save them: CSV files, workbooks and data frames, read without silent guesses."""

from fleetrel.io.tables.cells import Reasons, as_text
from fleetrel.io.tables.header import loosely
from fleetrel.io.tables.limits import SMALL
from fleetrel.io.tables.reading import Source, file_bytes, read_table
from fleetrel.io.tables.table import Table

__all__ = ["SMALL", "Reasons", "Source", "Table", "as_text", "file_bytes", "loosely", "read_table"]
