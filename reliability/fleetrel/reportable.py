"""What every result can do: be printed, reported and saved.

Results lie below `report`, and know it only as a `Presenter`, which the package hands them when it is imported.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol

if TYPE_CHECKING:  # this module is loaded with the package, which must stay quick
    from fleetrel.files import PathLike


class Presenter(Protocol):
    def write_report(self, result: object, path: Path) -> Path: ...
    def save(self, result: object, path: Path) -> Path: ...
    def as_text(self, result: object) -> str: ...
    def as_html(self, result: object) -> str: ...


class Reportable:
    presenter: ClassVar[Callable[[], Presenter]]

    def report(self, file: "PathLike") -> Path:
        """Write a report to `file`: one offline page for .html, or a workbook for .xlsx."""
        return Reportable.presenter().write_report(self, Path(file))

    def save(self, path: "PathLike") -> Path:
        """Save to `path`: a .json file that `fleetrel.open_result` reopens, or a folder, with CSV files too."""
        return Reportable.presenter().save(self, Path(path))

    def __repr__(self) -> str:
        return Reportable.presenter().as_text(self)

    def _repr_html_(self) -> str:
        return Reportable.presenter().as_html(self)
