"""What every result can do: be printed, reported and saved.

The report package lies above the results that it shows, so it is imported only when it is asked for.
"""

from pathlib import Path

from fleetrel.io.files import PathLike


class Reportable:
    def report(self, file: PathLike) -> Path:
        """Write a report to `file`: one offline page for .html, or a workbook for .xlsx."""
        from fleetrel import report

        return report.write_report(self, Path(file))

    def save(self, path: PathLike) -> Path:
        """Save to `path`: a .json file that `fleetrel.open_result` reopens, or a folder, with CSV files too."""
        from fleetrel import report

        return report.save(self, Path(path))

    def __repr__(self) -> str:
        from fleetrel import report

        return report.as_text(self)

    def _repr_html_(self) -> str:
        from fleetrel import report

        return report.as_html(self)
