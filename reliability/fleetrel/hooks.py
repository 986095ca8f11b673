"""What a lower layer may ask of a higher one without importing it. The package fills these in when it is imported."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol


class Presenter(Protocol):
    def write_report(self, result: object, path: Path) -> Path: ...
    def save(self, result: object, path: Path) -> Path: ...
    def as_text(self, result: object) -> str: ...
    def as_html(self, result: object) -> str: ...


presenter: Callable[[], Presenter]
"""Gives what shows and saves results and scenarios."""
