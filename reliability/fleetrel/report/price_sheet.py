"""A sheet of quantities times prices, as live formulas. Each is stored with its value too."""

from typing import Any

import pandas as pd
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from fleetrel.report.metrics import shown

_TOTALS, _RANKS, _HEADS = 3, 4, 6  # rows
_NOTE = (
    "Change a shaded price, and the totals follow. The quantities were simulated, and stay as they are. "
    "Rows that end in held, scrapped or resale have prices that were worked out from others: change those too."
)


def write_prices(sheet: Any, result: Any, usage: pd.DataFrame, styles: dict[str, Any]) -> None:
    """Write three columns for a run, or for each strategy of a comparison: quantity, price and cost.

    Args:
        sheet: An empty worksheet.
        result: The run or the comparison.
        usage: Its frame of that name, in the reader's units.
        styles: The workbook's formats.
    """
    if "strategy" not in usage:  # its costs have inflation in them, and so must its quantities
        usage = usage.assign(strategy="", quantity=usage["cost"] / usage["price"])
    items = usage.drop_duplicates("key")
    rows = {key: row for row, key in enumerate(items["key"], start=_HEADS + 1)}
    totals = usage.groupby("strategy", sort=False)["cost"].sum()
    ranked = list(result.ranking.query("allowed")["strategy"]) if len(totals) > 1 else []
    columns = {name: 2 + 3 * place for place, name in enumerate(totals.index)}
    _write_labels(sheet, shown(result.about, getattr(result, "metric", "cost")).axis_title, items, styles)
    first_prices: dict[tuple[str, float], str] = {}
    for name, key, quantity, price, cost in usage[["strategy", "key", "quantity", "price", "cost"]].to_numpy().tolist():
        row, column = rows[key], columns[name]
        cells = [xl_rowcol_to_cell(row, column + offset) for offset in range(2)]
        sheet.write_number(row, column, quantity, styles["amount"])
        if (source := first_prices.setdefault((key, price), cells[1])) == cells[1]:
            sheet.write_number(row, column + 1, price, styles["input"])
        else:  # strategies that share a price read it from one cell
            sheet.write_formula(row, column + 1, f"={source}", styles["amount"], price)
        sheet.write_formula(row, column + 2, "=" + "*".join(cells), styles["large"], cost)
    for name, column in columns.items():
        sheet.write_string(_TOTALS - 1, column + 2, name, styles["right"])
        sheet.write_row(_HEADS, column, ["Quantity", "Price", "Cost"], styles["right"])
        costs = xl_range_abs(_HEADS + 1, column + 2, _HEADS + len(rows), column + 2)
        sheet.write_formula(_TOTALS, column + 2, f"=SUM({costs})", styles["large"], totals[name])
        if name in ranked:
            own, *others = (xl_rowcol_to_cell(_TOTALS, columns[one] + 2) for one in dict.fromkeys([name, *ranked]))
            cheaper = "".join(f"+({other}<{own})" for other in others)
            sheet.write_formula(_RANKS, column + 2, f"=1{cheaper}", None, 1 + (totals[ranked] < totals[name]).sum())
        elif len(totals) > 1:
            sheet.write_string(_RANKS, column + 2, "ruled out")
    sheet.set_column(2, 1 + 3 * len(columns), 13)
    sheet.write_string(_RANKS, 0, "Rank" * (len(totals) > 1), styles["head"])


def _write_labels(sheet: Any, total: str, items: pd.DataFrame, styles: dict[str, Any]) -> None:
    sheet.set_column(0, 0, 46)
    sheet.set_column(1, 1, 13)
    sheet.freeze_panes(_HEADS + 1, 1)
    sheet.write_string(0, 0, _NOTE)
    sheet.write_string(_TOTALS, 0, total, styles["head"])
    sheet.write_row(_HEADS, 0, ["Item", "Unit"], styles["head"])
    for row, (key, unit) in enumerate(zip(items["key"], items["unit"], strict=True), start=_HEADS + 1):
        sheet.write_string(row, 0, key)
        sheet.write_string(row, 1, unit)
