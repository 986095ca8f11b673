"""Showing results: in a terminal, in a notebook, as one offline page, or as tables for a spreadsheet.

Each way imports its libraries only when it is used.
"""

from pathlib import Path

from fleetrel.errors import InputError
from fleetrel.io.files import require_writable, write_files
from fleetrel.io.own_files import sealed
from fleetrel.report.pages import page_of


def require_report_path(path: Path) -> None:
    if path.suffix.casefold() not in (".html", ".htm", ".xlsx"):
        raise InputError(f"a report is an .html page or an .xlsx workbook, and {path} is neither")
    require_writable(path)


def write_report(result: object, path: Path) -> Path:
    require_report_path(path)
    if path.suffix.casefold() == ".xlsx":
        from fleetrel.report.workbook import workbook

        write_files({path: workbook(result, page_of(result))})
    else:
        from fleetrel.report.html import whole_page

        write_files({path: sealed(whole_page(result, page_of(result)).encode())})
    return path


def save(result: object, path: Path) -> Path:
    from fleetrel.report import saved

    return saved.save(result, path)


def as_text(result: object) -> str:
    from fleetrel.report.terminal import plain_text

    return plain_text(page_of(result))


def as_html(result: object) -> str:
    from fleetrel.report.html import fragment

    return fragment(page_of(result))
