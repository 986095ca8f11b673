"""A replication's records of counters, and where each counter lies in its row of figures."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Final, get_args

from fleetrel.kernel.rules import Counters
from fleetrel.model.accounts import counters
from fleetrel.sensors.sources import Floats

BANDS: Final = 16


@dataclass(frozen=True, slots=True, eq=False)
class Books:
    costs: tuple[counters.Cost, ...]
    """By category."""
    causes: tuple[counters.Amount, ...]
    """Downtime, by cause."""
    subjects: tuple[counters.SubjectAccount, ...]
    vehicles: tuple[counters.VehicleAccount, ...]
    types: tuple[counters.TypeCounters, ...]
    services: tuple[counters.ServiceCounters, ...]
    covers: tuple[counters.CoverCounters, ...]
    workshops: tuple[counters.WorkshopCounters, ...]
    shelves: tuple[counters.ShelfCounters, ...]
    modes: tuple[counters.Amount, ...]
    """Failures, by element and mode."""
    steps: tuple[counters.Step, ...]
    step_downtime: tuple[counters.Amount, ...]
    """By step, then by group of vehicles."""
    step_failures: tuple[counters.Amount, ...]
    step_replacements: tuple[counters.Amount, ...]
    """The change-outs, by step and then by element. The second is empty where no work is ever planned."""
    spent: tuple[counters.Amount, ...]
    """Where it is asked for, by step and then as `subjects`: the cost until the step's end."""
    years: tuple[counters.Year, ...]
    periods: tuple[counters.Amount, ...]
    """Their availability. The last record takes those that aren't kept."""
    missed_weekdays: tuple[counters.Amount, ...]
    """From Monday, the days on which any pull-out was missed, busy or not."""
    bands: tuple[counters.Band, ...]
    hours_down: tuple[counters.Amount, ...]
    """For each group in turn, the running hours spent with 0, 1, 2… of its vehicles down."""
    usage: tuple[counters.Usage, ...]
    holdings: tuple[counters.Holding, ...]
    """Both by priced item. Only repricing needs the second."""
    systems: tuple[counters.SystemAccount, ...]
    type_accounts: tuple[counters.TypeAccount, ...]
    """Where one type succeeds another."""
    overdue: tuple[counters.Amount, ...]
    """Under a cap on purchases, by step: the hours for which vehicles were past their limit."""
    type_years: tuple[counters.TypeYear, ...]
    year_costs: tuple[counters.YearCost, ...]
    renewals: tuple[counters.Renewal, ...]
    """Where renewal is itemised: by year and type, by year and category, and by place."""

    def records(self) -> list[Counters]:
        return [record for name in RECORDS for record in getattr(self, name)]

    def figures(self) -> list[float]:
        return [
            getattr(record, name)
            for block, names in _COLUMNS.items()
            for record in getattr(self, block)
            for name in names
        ]


RECORDS: dict[str, type[Counters]] = {block.name: get_args(block.type)[0] for block in fields(Books)}
_COLUMNS = {name: tuple(column.name for column in fields(record)) for name, record in RECORDS.items()}


@dataclass(frozen=True)
class Block:
    """The figures of one field of `Books`."""

    start: int
    count: int
    names: tuple[str, ...]

    @property
    def end(self) -> int:
        return self.start + self.count * len(self.names)

    def of(self, rows: Floats) -> Floats:
        """By replication, record and counter."""
        return rows[:, self.start : self.end].reshape(len(rows), self.count, len(self.names))

    def column(self, name: str = "total") -> slice:
        """One counter of every record."""
        return slice(self.start + self.names.index(name), self.end, len(self.names))


class Layout(dict[str, Block]):
    """By the field of `Books`."""

    @classmethod
    def of(cls, counts: Mapping[str, int]) -> "Layout":
        """With so many records of each kind."""
        layout = cls()
        for name, columns in _COLUMNS.items():
            layout[name] = Block(layout.size, counts[name], columns)
        return layout

    @property
    def size(self) -> int:
        return next(reversed(self.values())).end if self else 0

    def new_books(self) -> Books:
        return Books(*(tuple(record() for _ in range(self[name].count)) for name, record in RECORDS.items()))  # type: ignore[arg-type]
