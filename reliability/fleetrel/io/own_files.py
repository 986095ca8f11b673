"""Telling fleetrel's own results from everything else, by what a file holds.

A report or table that someone has since edited is theirs. So is every scenario, as it is written to be edited.
"""

import codecs
import hashlib
import json
import re
import zipfile
from pathlib import Path

RESULT_FILE = "result.json"

_HEAD_BYTES = 65_536
_SAVED_RESULT = re.compile(rb'\{"format": \d+, "kind": "\w+", "version": "[^"]+", (?:"tables": (\{[^}]*\}))?')
_VERSION = rb"fleetrel \d[\w.+]*\.<"
_SEAL = b"<!-- written by fleetrel: "
_TRACE_HEADER = "time,(date,)?(weekday,clock,)?event,vehicle,element,position,detail,.*"

# The first release listed no checksums in result.json, so its tables are known by their names and headers.
_ESTIMATE = "mean,se,low,high"
_UNLISTED_HEADERS = {
    "break_evens": "setting,value,low,high,unit,better_below,.*",
    "budget": "year,length_years,percentile,cost,low,high,unit",
    "candidates": f".*,replications,{_ESTIMATE},.*",
    "constraints": f"metric,at_least,limit,{_ESTIMATE},.*",
    "correlation covariance": "of,availability,coverage,.*",
    "histories": "vehicle,cause,start_day,end_day",
    "inputs": "section,name,understood",
    "kaplan_meier mean_cumulative probability_plot": "group,age(,at_risk,.*,low,high|,probability)?",
    "laws": "key,law,mean,b10,b90.*",
    "near_best": "setting,low,high,never,unit",
    "ranking": f"strategy,{_ESTIMATE},gap,.*|group,law,kijima,log_likelihood,.*",
    "replications": "replication,availability,coverage,.*",
    "set_aside": "file,line,reason",
    "summary": f"metric,{_ESTIMATE},unit|group,law,parameter,value,low,high,.*",
    "survival": "use,unit,mean,low,high",
    "uncertainty": "(strategy,wins,wins_se|metric,mean,sd),low,high,fits.*",
    "contributions convergence costs curves differences downtime elements frame mileage overturns stock summaries "
    "swings timeline vehicles vehicles_up": f".*,{_ESTIMATE}(,.*)?",
}


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def sealed(page: bytes) -> bytes:
    """An HTML page with its checksum in a closing comment, by which a later edit shows."""
    return page + _SEAL + checksum(page).encode() + b" -->\n"


def is_own(path: Path) -> bool:
    """Whether a file is a report, saved result, table or trace, as fleetrel wrote it."""
    match path.suffix.casefold():
        case ".html" | ".htm":
            return _is_own_page(path.read_bytes())
        case ".xlsx":
            return _is_own_workbook(path)
        case ".json":
            return bool(_SAVED_RESULT.match(_head(path)))
        case ".csv":
            return _has_header(path, _TRACE_HEADER) if path.stem == "trace" else _is_saved_table(path)
    return False


def saved_tables(folder: Path) -> list[Path]:
    """The CSV files that belong to the result saved in a folder."""
    return [path for path in sorted(folder.glob("*.csv")) if path.is_file() and _is_saved_table(path)]


def _is_own_page(page: bytes) -> bool:
    if _SEAL in page:
        return page == sealed(page.rpartition(_SEAL)[0])
    return bool(re.search(_VERSION + rb".{0,30}</main>\s*</body>\s*</html>\s*\Z", page, re.DOTALL))  # the first release


def _is_own_workbook(path: Path) -> bool:
    """A spreadsheet program that saves the workbook again puts its own version in place of XlsxWriter's."""
    try:
        with zipfile.ZipFile(path) as book:
            return bool(
                b"<AppVersion>12.0000<" in book.read("docProps/app.xml")
                and re.search(rb'rupBuild="4505".*<sheet name="answer" sheetId="1"', book.read("xl/workbook.xml"))
                and re.search(_VERSION, book.read("xl/sharedStrings.xml"))
            )
    except (zipfile.BadZipFile, KeyError):
        return False


def _is_saved_table(path: Path) -> bool:
    result = path.with_name(RESULT_FILE)
    if not (saved := result.is_file() and _SAVED_RESULT.match(_head(result))):
        return False
    if saved[1]:
        listed = json.loads(saved[1])
        return path.name in listed and listed[path.name] == checksum(path.read_bytes())
    return any(_has_header(path, header) for names, header in _UNLISTED_HEADERS.items() if path.stem in names.split())


def _has_header(path: Path, header: str) -> bool:
    """With a byte-order mark and bare line feeds, which a spreadsheet program doesn't keep."""
    line = _head(path).partition(b"\n")[0]
    return not line.endswith(b"\r") and bool(re.fullmatch(codecs.BOM_UTF8 + f"(?:{header})".encode(), line))


def _head(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(_HEAD_BYTES)
