"""The rows of a file that weren't used as they stand."""

from collections.abc import Iterator

import pandas as pd

from fleetrel.fitting.columns import by_reason
from fleetrel.report.page import MOST_ROWS, Section, TextTable


def set_aside_by_reason(set_aside: pd.DataFrame) -> TextTable:
    rows = [(file, f"{count:,}", reason, lines) for file, count, reason, lines in by_reason(set_aside)]
    return TextTable(f"Rows set aside: {len(set_aside):,}", ("File", "Rows", "Reason", "Lines"), rows, "lrll")


def set_aside_by_line(set_aside: pd.DataFrame) -> Iterator[Section]:
    if len(set_aside):
        rows = [(file, str(line), reason) for file, line, reason in set_aside.head(MOST_ROWS).to_numpy()]
        more = f"And {len(set_aside) - len(rows):,} more, which a saved result has." * (len(set_aside) > len(rows))
        yield Section("Each row set aside", tables=[TextTable("", ("File", "Line", "Reason"), rows, "lrl", more)])
