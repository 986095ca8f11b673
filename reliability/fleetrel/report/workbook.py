"""A result as a workbook: its answer, then a sheet of real numbers for each frame."""

import io
import math
import re
from typing import Any

import pandas as pd
import xlsxwriter

from fleetrel.report.frames import frames_of
from fleetrel.report.metrics import MILE, shown, worth_showing
from fleetrel.report.page import Page
from fleetrel.report.price_sheet import write_prices

_ESTIMATES = ("mean", "se", "low", "high")
_OF_DISTANCE = r"(distance|interval|cost_per|labour_per_1000)_km(_with_depreciation)?|km_between_\w+"
_AS_THEY_ARE = ("inputs", "laws", "covariance", "correlation")
_MOST_ROWS = 100_000


def workbook(result: object, page: Page) -> bytes:
    """Return an .xlsx file of a `result`, whose first sheet has the sentences of its `page`."""
    stream = io.BytesIO()
    frames = {name: frame for name, frame in (_figures(result) | _for_people(result)).items() if len(frame)}
    too_long = [name for name, frame in frames.items() if len(frame) > _MOST_ROWS]
    cut = [f"The sheet {name} has only its first {_MOST_ROWS:,} rows." for name in too_long]
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        styles = {
            "head": book.add_format({"bold": True, "bottom": 1}),
            "right": book.add_format({"bold": True, "bottom": 1, "align": "right"}),
            "text": book.add_format({"text_wrap": True, "valign": "top"}),
            "large": book.add_format({"num_format": "#,##0"}),
            "amount": book.add_format({"num_format": "#,##0.00"}),
            "input": book.add_format({"num_format": "#,##0.00", "bg_color": "#FFF3CC"}),
            "small": book.add_format({"num_format": "0.0000"}),
        }
        sheet = book.add_worksheet("answer")
        sheet.set_column(0, 0, 120)
        heads = [page.title, *(section.title for section in page.briefing)]
        briefing = [line for section in page.briefing for line in (section.title, *section.points)]
        lines = [page.title, page.subtitle, *page.answer, *briefing, *page.cautions, *cut, page.footer]
        for row, line in enumerate(lines):
            sheet.write_string(row, 0, line, styles["head" if line in heads else "text"])
        if "usage" in frames:
            write_prices(book.add_worksheet("prices"), result, frames["usage"], styles)
        for name, frame in frames.items():
            _write_frame(book.add_worksheet(name), frame.head(_MOST_ROWS), styles)
    return stream.getvalue()


def _figures(result: Any) -> dict[str, pd.DataFrame]:
    """A study's metrics as its page has them: by their labels, in percent, and in miles if the fleet is."""
    if not (hasattr(result, "about") and hasattr(result, "summary")):
        return {}
    scales = {name: shown(result.about, name) for name in worth_showing(result.about, result.summary)}
    rows = [
        (scale.title, *(scale.factor * result.summary.loc[name, ["mean", "low", "high"]]), scale.unit)
        for name, scale in scales.items()
    ]
    return {"figures": pd.DataFrame(rows, columns=["metric", "estimate", "low", "high", "unit"])}


def _for_people(result: Any) -> dict[str, pd.DataFrame]:
    """Its frames, in miles if the fleet is."""
    frames = frames_of(result)
    in_miles = getattr(getattr(result, "about", None), "distance_unit", "km") == "mi"
    return {
        name: _in_miles(frame) if in_miles and name not in _AS_THEY_ARE else frame for name, frame in frames.items()
    }


def _in_miles(frame: pd.DataFrame) -> pd.DataFrame:
    """A distance is in a row whose metric or unit says km, or in a column that is named for such a metric."""
    frame = frame.copy()
    for column in (column for column in frame if _miles_for_km(column) != 1):
        frame[column] *= _miles_for_km(column)
    if "metric" in frame:
        factors = frame["metric"].map(_miles_for_km)
        for column in frame.select_dtypes("number").columns.intersection([*_ESTIMATES, "limit", "sd"]):
            frame[column] = frame[column] * factors
        frame["metric"] = frame["metric"].map(_named_in_miles)
    elif "unit" in frame and (in_km := frame["unit"] == "km").any():
        uses = frame.columns.intersection(["use", "start", "end", "quantity", "by"])
        rates = frame.columns.intersection(["price", *(_ESTIMATES if "start" in frame else ())])
        for column in (*uses, *rates):
            frame[column] = frame[column].mask(in_km, frame[column] * (MILE if column in rates else 1 / MILE))
        in_km &= len(uses) > 0
        frame["unit"] = frame["unit"].mask(in_km, "mi")
    if "unit" in frame and "metric" in frame:
        frame["unit"] = frame["unit"].replace("km", "mi")
    return frame.rename(columns=_named_in_miles)


def _miles_for_km(name: object) -> float:
    """What turns a metric of this name into miles."""
    if not re.fullmatch(_OF_DISTANCE, str(name)):
        return 1.0
    return MILE if "_per_" in str(name) else 1 / MILE


def _named_in_miles(name: object) -> object:
    return str(name).replace("km", "mi") if _miles_for_km(name) != 1 else name


def _write_frame(sheet: Any, frame: pd.DataFrame, styles: dict[str, Any]) -> None:
    sheet.freeze_panes(1, 0)
    for column, (name, values) in enumerate(frame.items()):
        texts = [value for value in values.head(200) if isinstance(value, str)]
        sheet.set_column(column, column, min(max(12, *(len(text) + 2 for text in [str(name), *texts])), 100))
        sheet.write_string(0, column, str(name), styles["head"])
        for row, value in enumerate(values.tolist(), start=1):
            if isinstance(value, str):
                sheet.write_string(row, column, value)  # never `write`, which would take `=` for a formula
            elif isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif isinstance(value, int | float) and math.isfinite(value):
                style = "large" if abs(value) >= 1000 else "small" if value % 1 and abs(value) > 0.01 else ""
                sheet.write_number(row, column, value, styles.get(style))
