"""What a report says, apart from how it is shown. All of it is plain text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

from fleetrel.report.digits import counted

MOST_ROWS = 200
_NARROW, _WIDE = 32, 95  # letters in a row's figures


@dataclass(frozen=True)
class TextTable:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str
    """`l` or `r` for each column."""
    note: str = ""

    @classmethod
    def of(
        cls,
        title: str,
        columns: Sequence[str],
        rows: Iterable[Sequence[str]],
        align: str = "l",
        most: int = MOST_ROWS,
        note: str = "",
    ) -> "TextTable":
        """Return a table without the columns that are blank throughout.

        Args:
            title: Of the table.
            columns: Their headings.
            rows: Each with a cell for every column.
            align: `l` or `r` for the first columns. The rest get `r`.
            most: How many rows to show. A note counts the rest.
            note: To go under it.
        """
        listed, sides = list(rows), align.ljust(len(columns), "r")
        if (more := len(listed) - most) > 0:
            note = f"And {counted(more, 'more row')}, which a workbook or saved result has. {note}".strip()
        used = [any(cells) for cells in zip(*listed[:most], strict=True)]
        heads, *cells = (tuple(compress(row, used)) for row in (columns, *listed[:most]))
        return cls(title, heads, cells, "".join(compress(sides, used)), note)

    @property
    def size(self) -> str:
        """`narrow` if it fits beside a chart, and `wide` if it needs smaller type to fit a page."""
        letters = sum(
            max(len(line) for cell in cells for line in split_interval(cell))
            for cells, side in zip(zip(*self.rows, strict=True), self.align, strict=True)
            if side == "r"
        )
        return "narrow" if self.align in ("lr", "lrr") and letters <= _NARROW else "wide" if letters > _WIDE else ""

    def upright(self) -> "TextTable":
        """A table of figures, turned if it would then have fewer columns."""
        if not 0 < len(self.rows) < len(self.columns) - 1:
            return self
        columns, *rows = zip(self.columns, *self.rows, strict=True)
        return TextTable(self.title, ("", *columns[1:]), rows, "l" + "r" * len(self.rows), self.note)


@dataclass(frozen=True)
class Chart:
    name: str
    """The name of the function in `charts` that draws it."""
    title: str
    caption: str = ""
    arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Tile:
    label: str
    value: str
    interval: str


@dataclass(frozen=True)
class Section:
    title: str
    charts: Sequence[Chart] = ()
    tables: Sequence[TextTable] = ()
    points: Sequence[str] = ()
    is_page: bool = False
    """Whether it starts unfolded, and is kept on one sheet in print."""


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    answer: Sequence[str]
    """Sentences, of which the first matters most."""
    cautions: Sequence[str]
    tables: Sequence[TextTable]
    """Those that belong with the answer. A terminal or a notebook shows no more than this."""
    tiles: Sequence[Tile] = ()
    evidence: Iterable[Section] = ()
    """A generator, where a terminal shouldn't pay for it. Sections with nothing to show are left out."""
    trust: Sequence[Section] = ()
    """How far to trust the answer: its inputs, assumptions and method."""
    footer: str = ""
    briefing: Sequence[Section] = ()
    """Points under headings, which follow the answer and make it a page to act on."""


def input_tables(inputs: Iterable[Sequence[str]], laws: Iterable[Sequence[str]], most: int) -> list[TextTable]:
    """Return a scenario's `inputs` and `laws` as they were understood, each cut to its `most` rows."""
    rows = [(f"{section}: {name}" if name else section, text) for section, name, text in inputs]
    return [
        TextTable.of("", ("Input", "Understood as"), rows, "ll", most),
        TextTable.of("Laws", ("Key", "Law", "Mean", "B10 (10% are less)", "B90"), laws, "ll", most),
    ]


def split_interval(cell: str) -> list[str]:
    """An estimate and its bracketed interval, so that each can have a line. Any other cell stays whole."""
    match = re.fullmatch(r"(.*\d.*) (\((?:.+ to .+|.+ or more|within .+)\))", cell)
    return list(match.groups()) if match else [cell]


def split_path(text: str) -> list[str]:
    """The pieces between which a dotted path may wrap."""
    return re.split(r"(?<=\.)(?=[^\W\d])", text)
