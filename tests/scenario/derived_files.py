"""Writes the two files that follow from a scenario's keys. Run it after changing a key."""

import json
import keyword
import subprocess
import sys
from pathlib import Path

from fleetrel.scenario.schema import json_schema

ROOT = Path(__file__).parents[2]
SCHEMA = ROOT / "scenarios/schema.json"
TYPED_KEYS = ROOT / "reliability/fleetrel/scenario/typed_keys.py"

HEADER = '''"""A scenario's keys, for editors and type checkers. tests/scenario/derived_files.py writes this."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any, Required, TypedDict

from fleetrel.sensors import InUnit, Sensor
'''
PLAIN = {"string": ["str"], "number": ["float"], "integer": ["int"], "boolean": ["bool"], "null": ["None"]}
FUNCTION = "Callable[..., str | None]"
ONLY_FROM_PYTHON = {"Sensor": "InUnit", "Price": "Sensor", "OnFailure": FUNCTION, "at_visit": FUNCTION, "start": "date"}


class Writer:
    """Turns each object of the JSON Schema into a TypedDict."""

    def __init__(self, schema):
        self.shared, self.classes = schema["$defs"], {}
        self.types(schema, "Scenario")

    def union(self, schema, name):
        return " | ".join(sorted(set(self.types(schema, name)), key=lambda each: (each == "None", each)))

    def types(self, schema, name):
        if schema is True or not schema:
            return ["Any"]
        more = [ONLY_FROM_PYTHON[name]] if name in ONLY_FROM_PYTHON else []
        if "$ref" in schema:
            shared = schema["$ref"].rpartition("/")[2]
            return more + self.types(self.shared[shared], shared)
        if "anyOf" in schema:
            return more + [each for choice in schema["anyOf"] for each in self.types(choice, name)]
        if "enum" in schema or "const" in schema:
            return [type(each).__name__ for each in schema.get("enum") or [schema["const"]]]
        if any(map(keyword.iskeyword, schema.get("properties", ()))):  # which a class can't have as a field
            return ["Mapping[str, Any]"]
        if "properties" in schema:
            return [self.typed_dict(schema, name)]
        kinds = schema.get("type", [])
        if kinds == "object":
            return [f"Mapping[str, {self.union(schema.get('additionalProperties'), name)}]"]
        if kinds == "array":
            return [f"Sequence[{self.union(schema.get('items'), name)}]"]
        return more + [each for kind in ([kinds] if isinstance(kinds, str) else kinds) for each in PLAIN[kind]]

    def typed_dict(self, schema, name):
        title = "".join(word[0].upper() + word[1:] for word in name.split("_")) + "Keys"
        if title not in self.classes:
            lines = self.classes[title] = [f"class {title}(TypedDict, total=False):"]
            for key, value in schema["properties"].items():
                hint = self.union(value, key)
                lines.append(f"    {key}: " + (f"Required[{hint}]" if key in schema.get("required", ()) else hint))
                if value is not True and "description" in value:
                    lines.append(f'    """{value["description"]}"""')
        return title


def typed_keys():
    return "\n\n".join([HEADER, *map("\n".join, Writer(json_schema()).classes.values())]) + "\n"


if __name__ == "__main__":
    SCHEMA.write_text(json.dumps(json_schema(), indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    TYPED_KEYS.write_text(typed_keys(), encoding="utf-8")
    subprocess.run([sys.executable, "-m", "ruff", "format", "-q", TYPED_KEYS], check=True)
