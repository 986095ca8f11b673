"""A scenario's file, which is a workbook or else YAML, as its name says."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from fleetrel.io.files import is_workbook, require_writable_kind
from fleetrel.scenario import yaml_text
from fleetrel.scenario.problems import Problem, Source


def read_file(file: Path, encoding: str | None = None) -> tuple[Any, Source, list[Problem]]:
    """Return a file's document, where each key is written, and the mistakes that didn't stop the reading.

    Args:
        file: A YAML file or a workbook.
        encoding: Of a YAML file, and of the CSV files that either names. Default: inferred.
    """
    if not is_workbook(file):
        return yaml_text.read_file(file, encoding)
    from fleetrel.io.tables import SMALL, file_bytes  # pandas is slow to import
    from fleetrel.scenario.workbook.reading import read_document

    document, source, problems = read_document(file, file_bytes(file, SMALL))
    return document, replace(source, encoding=encoding), problems


def as_file(document: Mapping[str, Any], file: Path) -> bytes:
    """Return a valid `document` in the form that the name of a `file` asks for."""
    require_writable_kind(file)
    if not is_workbook(file):
        return yaml_text.to_yaml(document).encode()
    from fleetrel.scenario.workbook.writing import to_workbook

    return to_workbook(document, file)
