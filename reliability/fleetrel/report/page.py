"""What a report says, apart from how it is shown. All of it is plain text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

MOST_ROWS = 200
_NARROW = 32  # letters in a row's figures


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
        cls, title: str, columns: Sequence[str], rows: Iterable[Sequence[str]], align: str, most: int = MOST_ROWS
    ) -> "TextTable":
        listed = list(rows)
        note = f"And {len(listed) - most:,} more rows, which a workbook or saved result has."
        return cls(title, columns, listed[:most], align, note if len(listed) > most else "")

    @property
    def is_narrow(self) -> bool:
        """Whether it fits beside a chart."""
        widths = [
            max(len(line) for cell in cells for line in split_interval(cell)) for cells in zip(*self.rows, strict=True)
        ]
        return self.align in ("lr", "lrr") and sum(widths[1:]) <= _NARROW

    def upright(self) -> "TextTable":
        """A table of figures, turned if it would then have fewer columns."""
        if not 0 < len(self.rows) < len(self.columns) - 1:
            return self
        columns, *rows = zip(self.columns, *self.rows, strict=True)
        return TextTable(self.title, ("", *columns[1:]), rows, "l" + "r" * len(self.rows), self.note)


@dataclass(frozen=True)
class Chart:
    name: str
    """Of its function in `charts`."""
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
    """Whether it starts unfolded, and prints on a page of its own."""


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    answer: Sequence[str]
    """Sentences, of which the first matters most."""
    cautions: Sequence[str]
    tiles: Sequence[Tile]
    tables: Sequence[TextTable]
    """Those that belong with the answer. A terminal or a notebook shows no more than this."""
    evidence: Iterable[Section]
    """Worked out only as it is read."""
    trust: Sequence[Section]
    footer: str
    briefing: Sequence[Section] = ()
    """Points under headings, which follow the answer and make it a page to act on."""


def input_tables(
    inputs: Iterable[Sequence[str]], laws: Iterable[Sequence[str]], most: int = MOST_ROWS
) -> list[TextTable]:
    """A scenario as it was understood."""
    rows = [(f"{section}: {name}" if name else section, text) for section, name, text in inputs]
    return [
        TextTable.of("", ("Input", "Understood as"), rows, "ll", most),
        TextTable.of("Laws", ("Key", "Law", "Mean", "B10 (10% are less)", "B90"), map(tuple, laws), "llrrr", most),
    ]


def split_interval(cell: str) -> list[str]:
    """An estimate and its bracketed interval, so that each can have a line. Any other cell stays whole."""
    match = re.fullmatch(r"(.*\d.*) (\(.+ to .+\)|\(.+ or more\))", cell)
    return list(match.groups()) if match else [cell]


def split_path(text: str) -> list[str]:
    """The pieces between which a dotted path may wrap."""
    return re.split(r"(?<=\.)(?=[^\W\d])", text)
