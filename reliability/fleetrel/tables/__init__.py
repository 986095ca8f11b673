"""Tables as people save them: CSV files, workbooks and data frames, read without silent guesses."""

from fleetrel.tables.cells import Reasons, as_text
from fleetrel.tables.header import loosely
from fleetrel.tables.reading import Source, read_table
from fleetrel.tables.table import Table

__all__ = ["Reasons", "Source", "Table", "as_text", "loosely", "read_table"]
