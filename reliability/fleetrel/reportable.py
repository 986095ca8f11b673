"""What every result can do. This is the one place where a lower layer reaches up to `report`."""

from pathlib import Path

from fleetrel.files import PathLike


class Reportable:
    def report(self, file: PathLike) -> Path:
        """Write a report: one offline page for .html, or a workbook for .xlsx."""
        from fleetrel import report

        return report.write_report(self, Path(file))

    def save(self, path: PathLike) -> Path:
        """Save to a .json file that `fleetrel.open_result` reopens, or to a folder, with CSV files too."""
        from fleetrel import report

        return report.save(self, Path(path))

    def __repr__(self) -> str:
        from fleetrel import report

        return report.as_text(self)

    def _repr_html_(self) -> str:
        from fleetrel import report

        return report.as_html(self)
