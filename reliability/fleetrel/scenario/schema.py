"""The JSON Schema of scenario files, for editors. `fleetrel check` is stricter."""

import ast
import inspect
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, get_args, get_origin

from pydantic.json_schema import GenerateJsonSchema

from fleetrel.scenario import parts_list
from fleetrel.scenario.keys.records import RosterFile
from fleetrel.scenario.keys.rules import RESPONSES, Rule
from fleetrel.scenario.keys.sections import Description
from fleetrel.scenario.keys.services import Inspection
from fleetrel.scenario.keys.vehicles import Requirement, Resale, Successor
from fleetrel.scenario.keys.workshops import Shift
from fleetrel.scenario.values.measures import parameters_of
from fleetrel.scenario.values.section import Section
from fleetrel.sensors import Amount, Rate, Sensor, Share
from fleetrel.sensors.registry import BUILT_IN

Schema = dict[str, Any]
_NUMBER = {"type": ["number", "string"]}
_LEVEL = {"type": ["integer", "string"], "minimum": 0}
_OUTSIDE_THE_MODEL = (parts_list.PartsList, Rule, Inspection, Requirement, Resale, RosterFile, Shift, Successor)
"""Sections that are read by a function of ours, so that pydantic doesn't find them in the annotations."""
_PARAMETERS = {
    "mean": "The average. For a life, it is the MTBF.",
    "shape": "At 1 a part fails at random. Above 1 it wears out, and the higher, the more alike its lives.",
    "sd": "The standard deviation.",
}
_PARTS_LIST = "A table whose rows are elements. Entries under elements add to them, or change them."


class _Generator(GenerateJsonSchema):
    def default_schema(self, schema: Any) -> Schema:
        """Defaults are in the descriptions, since most are objects that JSON can't hold."""
        return self.generate_inner(schema["schema"])

    def model_schema(self, schema: Any) -> Schema:
        """Keys are described here and not by pydantic, which would parse the source at every import."""
        found = super().model_schema(schema)
        for key, text in _docstrings(schema["cls"]):
            found["properties"][schema["cls"].model_fields[key].alias or key]["description"] = text
        return found


def _docstrings(section: type) -> Iterator[tuple[str, str]]:
    for owner in (base for base in reversed(section.__mro__) if issubclass(base, Section)):
        for definition in ast.parse(inspect.getsource(owner)).body:
            for pair in pairwise(ast.iter_child_nodes(definition)):
                match pair:
                    case ast.AnnAssign(target=ast.Name(key)), ast.Expr(ast.Constant(str(text))):
                        yield key, inspect.cleandoc(text)


def _use(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _one_or_more(item: Schema) -> list[Schema]:
    return [item, {"type": "array", "items": item}]


def _mapping(properties: dict[str, Schema], **more: Any) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False, **more}


def _parameter(hint: Any) -> Schema:
    if get_origin(hint) is tuple:
        return {"type": "array", "prefixItems": [_parameter(argument) for argument in get_args(hint)]}
    if get_origin(hint) is Sequence:
        return {"type": "array", "items": _parameter(get_args(hint)[0])}
    name = {Amount: "Quantity", Share: "Share", Sensor: "Sensor"}.get(hint)
    if hint == Rate:
        return {"type": "string", "examples": ["0.00002 per km"]}
    return _use(name) if name else _NUMBER


def _law(name: str) -> Schema:
    wanted = parameters_of(BUILT_IN[name])
    schemas = {key: _parameter(hint) for key, (hint, _) in wanted.items()}
    schemas |= {key: schemas[key] | {"description": text} for key, text in _PARAMETERS.items() if key in schemas}
    named = _mapping(schemas, required=[key for key, (_, required) in wanted.items() if required])
    short = [{"type": "array"}] if name == "mixture" else list(schemas.values()) if len(schemas) == 1 else []
    short = [_use("Quantity")] if name == "exponential" else short
    return {"anyOf": [named, *short]} if short else named


def _shared() -> dict[str, Schema]:
    text = {"anyOf": _one_or_more({"type": "string"})}
    laws = {name: _law(name) for name in BUILT_IN}
    return {
        "Quantity": {"type": "string", "pattern": r"\d.*[^\d\s]\s*$", "examples": ["10000 km", "3 h", "6 months"]},
        "Share": {"type": ["number", "string"], "minimum": 0, "maximum": 1, "examples": ["30%"]},
        "Limit": {"anyOf": [*_one_or_more(_use("Quantity")), {"const": "never"}]},
        "Sensor": {"anyOf": [_use("Quantity"), {"type": "object", "properties": laws, "maxProperties": 1}]},
        "Schedule": {"anyOf": [{"const": "always"}, *_one_or_more(_mapping({"days": text, "hours": text}))]},
        "Shares": {"anyOf": [{"enum": list(RESPONSES)}, _mapping({name: _use("Share") for name in RESPONSES})]},
        "Texts": text,
        "Numbers": {"anyOf": _one_or_more(_NUMBER)},
        "Price": {"anyOf": [_NUMBER, {"type": "object", "properties": dict.fromkeys(laws, True), "maxProperties": 1}]},
        "Grace": {"anyOf": [_use("Share"), _use("Limit")]},
        "Inspects": {"anyOf": [_use("Share"), _use("Inspection")]},
        "Required": {"anyOf": [{"type": ["integer", "string"], "minimum": 1}, *_one_or_more(_use("Requirement"))]},
        "ResaleValue": {"anyOf": [_NUMBER, _use("Resale")]},
        "Roster": {"anyOf": [{"type": "string"}, _use("RosterFile")]},
        "SuccessorType": {"anyOf": [{"type": "string"}, _use("Successor")]},
        "NamedRates": {"type": "object", "additionalProperties": {"type": "string", "examples": ["0.8 per h"]}},
        "Rates": {"anyOf": [{"type": "string", "examples": ["0.70 per mi"]}, _use("NamedRates")]},
        "Stock": {"anyOf": [_LEVEL, {"type": "object", "additionalProperties": _LEVEL}]},
        "Shifts": {"anyOf": _one_or_more(_use("Shift"))},
        **{section.__name__: section.model_json_schema(schema_generator=_Generator) for section in _OUTSIDE_THE_MODEL},
        "OnFailure": {"anyOf": _one_or_more({"anyOf": [_use("Shares"), _use("Rule")]})},
    }


def _tidied(node: Any) -> Any:
    """With stand-ins turned into references, and without the titles that pydantic makes up."""
    if isinstance(node, list):
        return [_tidied(item) for item in node]
    if not isinstance(node, dict):
        return node
    kept = {key: _tidied(value) for key, value in node.items() if key not in ("x-use", "title")}
    return kept | (_use(node["x-use"]) if "x-use" in node else {})


def json_schema() -> Schema:
    """Build the schema from the keys' annotations and docstrings."""
    schema = Description.model_json_schema(schema_generator=_Generator)
    schema["$defs"] |= _shared()
    schema["properties"][parts_list.KEY] = _use(parts_list.PartsList.__name__) | {"description": _PARTS_LIST}
    schema["required"].remove("elements")
    for section in schema["$defs"].values():
        keys = section.get("properties", {})
        keys |= {key.replace("labour", "labor"): keys[key] for key in keys}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "fleetrel scenario", **_tidied(schema)}
