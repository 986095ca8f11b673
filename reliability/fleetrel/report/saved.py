"""Saving a result whole, as JSON, and opening it again.

A result is stored field by field, and a frame column by column. NaN is null, and infinity is "inf". A new
field says what older results get, in its metadata under "older". Any other change needs a line in `migrations`.
"""

import json
import math
from contextlib import suppress
from copy import copy
from dataclasses import Field, fields, is_dataclass
from importlib import import_module
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np
import pandas as pd

from fleetrel.errors import InputError
from fleetrel.io.csv_text import as_csv
from fleetrel.io.files import PathLike, require_writable, write_files
from fleetrel.io.own_files import RESULT_FILE, checksum, saved_tables
from fleetrel.report.frames import frames_of, saved_fields
from fleetrel.report.migrations import FORMAT, migrated
from fleetrel.scenario import Scenario, ScenarioError
from fleetrel.studies.about import plain
from fleetrel.version import __version__

_HOMES = {
    "Result": "studies.run",
    "Comparison": "studies.compare",
    "Sweep": "studies.sweep",
    "Optimum": "studies.optimize",
    "Sensitivity": "studies.sensitivity",
    "Fit": "fitting",
    "Backtest": "forecasting.backtest",
    "WorkPlan": "forecasting.planning",
}


def save(result: Any, path: Path) -> Path:
    """To one .json file, or to a folder with that and a CSV file for each frame."""
    folder = path.suffix.casefold() != ".json"
    require_writable(path, folder=folder)
    tables = {f"{name}.csv": as_csv(frame) for name, frame in frames_of(result).items()} if folder else {}
    # `files.recognition` knows a saved result, and its tables, by these first four keys in this order.
    saved: dict[str, Any] = {"format": FORMAT, "kind": type(result).__name__, "version": __version__}
    saved |= {"tables": {name: checksum(data) for name, data in tables.items()}, "result": _encode(result)}
    if hasattr(type(result), "histories"):
        saved["histories"] = _encode(result.histories)
    file = path / RESULT_FILE if folder else path
    contents = {path / name: data for name, data in tables.items()}
    contents[file] = json.dumps(saved, ensure_ascii=False, allow_nan=False).encode()
    write_files(contents, stale=saved_tables(file.parent) if file.name == RESULT_FILE else ())
    return path


def table_files(kind: Any) -> list[str]:
    """Return the CSV files that a study's result is sure to save, from its class `kind`."""
    frames = [field.name for field in fields(kind) if field.type is pd.DataFrame]
    return [f"{name}.csv" for name in ("inputs", "laws", *frames)]


def open_result(path: PathLike) -> Any:
    """Reopen what `save` or `--out` wrote."""
    file = Path(path) / RESULT_FILE if Path(path).is_dir() else Path(path)
    try:
        saved = json.loads(file.read_bytes())
        if saved["format"] > FORMAT:
            raise InputError(f"{file} was saved by fleetrel {saved['version']}; upgrade to open it")
        saved = migrated(saved)
        result = _decode(getattr(import_module(f"fleetrel.{_HOMES[saved['kind']]}"), saved["kind"]), saved["result"])
        if "histories" in saved:
            vars(result)["histories"] = _decode(pd.DataFrame, saved["histories"])
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"can't read {file}: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{file} isn't a whole saved result; --out or .save() writes one") from None
    if about := getattr(result, "about", None):
        with suppress(ScenarioError):
            history = Scenario.from_saved(about.history) if about.history else None
            vars(result)["scenario"] = Scenario.from_saved(about.document).edit({}, history)
    return result


def _encode(value: Any) -> Any:
    """Return a result, or any part of one, in JSON's types."""
    if isinstance(value, pd.DataFrame):
        flat = value.reset_index() if value.index.name else value
        columns = {name: {"type": _type_of(cells), "values": _cells(cells)} for name, cells in flat.items()}
        return {"index": value.index.name, "columns": columns}
    if is_dataclass(value):
        return {name: _encode(getattr(value, name)) for name in saved_fields(value)}
    if isinstance(value, dict):
        return {str(key): _encode(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encode(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return None if value is pd.NA else plain(value)


def _type_of(cells: pd.Series) -> str:
    return str(cells.dtype) if cells.dtype.kind in "biuf" else "text"


def _cells(cells: pd.Series) -> list[Any]:
    return cells.tolist() if cells.dtype == float and np.isfinite(cells).all() else list(map(_encode, cells.tolist()))


def _decode(hint: Any, value: Any) -> Any:
    """Undo `_encode`, for a `value` whose type annotation is `hint`."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is UnionType:
        options = [option for option in arguments if option is not NoneType]
        return None if value is None else _decode(options[0 if isinstance(value, dict) else -1], value)
    if hint is pd.DataFrame:
        frame = pd.DataFrame({name: _column(**column) for name, column in value["columns"].items()})
        return frame.set_index(value["index"]) if value["index"] else frame
    if isinstance(hint, type) and is_dataclass(hint):
        hints = get_type_hints(hint)
        return hint(**{own.name: _decode_field(own, hints[own.name], value) for own in fields(hint)})
    if origin is dict:
        return {arguments[0](key): _decode(arguments[1], item) for key, item in value.items()}
    if origin is tuple:
        kinds = arguments[:1] * len(value) if arguments[-1] is Ellipsis else arguments
        return tuple(_decode(kind, item) for kind, item in zip(kinds, value, strict=True))
    return (math.nan if value is None else float(value)) if hint is float else value


def _decode_field(own: Field[Any], hint: Any, record: dict[str, Any]) -> Any:
    if not own.metadata.get("saved", True):
        return None
    if own.name not in record and "older" in own.metadata:
        return copy(own.metadata["older"])
    return _decode(hint, record[own.name])


def _column(type: str, values: list[Any]) -> pd.Series:
    return pd.Series(
        np.array(values, dtype=float) if type == "float64" else values, dtype=None if type == "text" else type
    )
