"""What every result can do: be printed, reported and saved."""

from pathlib import Path

from fleetrel import hooks
from fleetrel.io.files import PathLike


class Reportable:
    def report(self, file: PathLike) -> Path:
        """Write a report to `file`: one offline page for .html, or a workbook for .xlsx."""
        return hooks.presenter().write_report(self, Path(file))

    def save(self, path: PathLike) -> Path:
        """Save to `path`: a .json file that `fleetrel.open_result` reopens, or a folder, with CSV files too."""
        return hooks.presenter().save(self, Path(path))

    def __repr__(self) -> str:
        return hooks.presenter().as_text(self)

    def _repr_html_(self) -> str:
        return hooks.presenter().as_html(self)
