"""The keys that a scenario may have, as its JSON Schema states them, and how headers are matched to them."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from fleetrel.errors import InputError, suggest
from fleetrel.io.tables import loosely
from fleetrel.scenario import limits
from fleetrel.scenario.schema import Schema, json_schema
from fleetrel.scenario.values.units import shown

SETTINGS, STRATEGIES = "settings", "strategies"
SETTINGS_HEADER = ("key", "value")
STRATEGIES_HEADER = ("strategy", "path", "value")
NAME_HEADER = "name"


class Outline:
    """What may stand at one place in a scenario. It may have several forms, such as a number or a law."""

    def __init__(self, schemas: Sequence[object], shared: Schema) -> None:
        self._shared = shared
        self._forms = [form for schema in schemas for form in self._forms_of(schema)]

    def _forms_of(self, schema: object) -> Iterator[Schema]:
        if isinstance(schema, dict):
            yield schema
            referred = self._shared.get(schema.get("$ref", "").rpartition("/")[2])
            for inner in (referred, *schema.get("anyOf", ())):
                yield from self._forms_of(inner)

    @cached_property
    def keys(self) -> dict[str, "Outline"]:
        """Those that the schema names."""
        known = [form.get("properties", {}) for form in self._forms]
        names = dict.fromkeys(key for properties in known for key in properties)
        return {key: Outline([properties.get(key) for properties in known], self._shared) for key in names}

    @cached_property
    def entry(self) -> "Outline | None":
        """What stands under each name, where the keys are the user's own."""
        entries = [form["additionalProperties"] for form in self._forms if form.get("additionalProperties")]
        return Outline(entries, self._shared) if entries else None

    @property
    def description(self) -> str:
        return next((form["description"] for form in self._forms if "description" in form), "")

    @property
    def choices(self) -> list[str]:
        """The words that it may be."""
        return [word for form in self._forms for word in form.get("enum", ()) if isinstance(word, str)]

    @property
    def is_only_choices(self) -> bool:
        return not any(form.get("type", "null") != "null" for form in self._forms if "enum" not in form)

    @cached_property
    def is_text(self) -> bool:
        """Whether it is one name or the like, and never a list or a mapping."""
        kinds = [form["type"] for form in self._forms if form.get("type", "null") != "null"]
        is_quantity = any("pattern" in form for form in self._forms)
        return bool(kinds) and not is_quantity and all(kind in ("string", ["string", "number"]) for kind in kinds)

    def key_like(self, word: str) -> str | None:
        """The key that a `word` spells, whatever its case and spacing."""
        return self._spellings.get(loosely(word))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {loosely(key): key for key in self.keys}

    def follow(self, path: str) -> tuple[tuple[str, ...], list["Outline"]]:
        """Return a dotted path's keys as a scenario spells them, and the outline at each. A name may hold dots."""
        words = path.split(".")
        if not all(map(str.strip, words)) or len(words) > limits.NESTING:
            raise InputError(f"{shown(path)} is not a dotted key, such as new.price")
        keys, outlines, here = [], [], self
        while words:
            key, used, here = here._step(words)
            keys.append(key)
            outlines.append(here)
            words = words[used:]
        return tuple(keys), outlines

    def _step(self, words: list[str]) -> tuple[str, int, "Outline"]:
        if key := self.key_like(words[0]):
            return key, 1, self.keys[key]
        if entry := self.entry:
            used = next((n for n in range(1, len(words)) if entry.key_like(words[n])), None)
            used = used or (1 if entry.keys and len(words) > 2 else len(words))
            return ".".join(words[:used]).strip(), used, entry
        mappings = [form for form in self._forms if "properties" in form]
        is_closed = mappings and all(form.get("additionalProperties") is False for form in mappings)
        if is_closed and not words[0].isdigit():  # which is a place in a list
            raise InputError(f"{shown(words[0].strip())} is not a key here; {suggest(words[0], self.keys)}")
        return words[0].strip(), 1, Outline([], self._shared)


@cache
def scenario_outline() -> Outline:
    """The outline of a whole scenario."""
    schema = json_schema()
    return Outline([schema], schema["$defs"])


def sections() -> dict[str, Outline]:
    """Each section that has a sheet of its own, with the outline of one of its entries."""
    return {key: inner.entry for key, inner in scenario_outline().keys.items() if inner.entry and inner.entry.keys}
