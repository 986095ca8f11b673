"""Dotted paths, such as elements.gearbox.new.price, into a scenario as it was written."""

import glob
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any

from fleetrel.errors import InputError, suggest
from fleetrel.scenario import limits
from fleetrel.scenario.problems import KeyPath, Problems
from fleetrel.scenario.values.natures import british
from fleetrel.scenario.values.units import shown

EVERY = "*"
NAMED = ("fleet", "elements", "systems", "services", "conditions", "workshops", "seasons", "stores")
"""The sections whose keys are names of the user's own."""


def split(document: Mapping[str, Any], path: str) -> KeyPath:
    """A path's keys. A name in the document may itself hold dots."""
    words = path.split(".") if isinstance(path, str) else [""]
    if not all(words) or len(words) > limits.NESTING:
        raise InputError(f"{shown(path)} is not a dotted path, such as workshop.bays")
    keys: list[str | int] = []
    node: Any = document
    while words:
        key, used = _first_key(node, words)
        keys.append(key)
        node, words = _child(node, key), words[used:]
    return tuple(keys)


def _first_key(node: object, words: list[str]) -> tuple[str | int, int]:
    """The key of a node with which a path begins, and how many of its words that takes."""
    if isinstance(node, list | tuple):
        if words[0] not in map(str, range(len(node))):
            raise InputError(f"this is a list, so {shown(words[0])} must be a number from 0 to {len(node) - 1}")
        return int(words[0]), 1
    known = mapping(node)
    for used in range(len(words), 0, -1):
        if (key := ".".join(words[:used])) in known:
            return key, used
    return next((name for name in known if british(name) == british(words[0])), words[0]), 1


def _child(node: Any, key: str | int) -> Any:
    if isinstance(node, Mapping):
        return node.get(key)
    return node[key] if isinstance(node, list | tuple) and isinstance(key, int) else None


def mapping(node: object) -> Mapping[Any, Any]:
    """A node of a document that is yet to be checked, or an empty mapping where it isn't one."""
    return node if isinstance(node, Mapping) else {}


def dotted(keys: KeyPath) -> str:
    """The path that some keys make."""
    return ".".join(map(str, keys))


def lookup(document: Mapping[str, Any], path: str) -> Any:
    """The value at a path, or None where nothing is written."""
    node: Any = document
    for key in split(document, path):
        node = _child(node, key)
    return node


def expand(document: Mapping[str, Any], pattern: str) -> list[str]:
    """Return the paths that a pattern stands for, in the document's order. A path with no `*` stands for itself.

    Args:
        document: A scenario as it was written.
        pattern: A dotted path, in which `*` is every entry that has the last key's parent.
            One that matches nothing is refused.
    """
    if not _is_pattern(pattern):
        return [pattern]
    if found := [dotted(keys) for keys in _matches(document, pattern.split("."))]:
        return found
    above, _, below = pattern.partition(f".{EVERY}")
    parent = below.rpartition(".")[0].removeprefix(".")
    reason = f"no entry of {above} has {parent}" if parent and lookup(document, above) else f"{above} has no entries"
    raise InputError(f"{shown(pattern)} matches nothing, as {reason}")


def _is_pattern(path: object) -> bool:
    return isinstance(path, str) and EVERY in path.split(".")[1 : limits.NESTING]


def _matches(node: Any, words: list[str]) -> Iterator[KeyPath]:
    if not words:
        yield ()
    elif isinstance(node, Mapping | list | tuple):
        is_mapping = isinstance(node, Mapping)
        if words[0] == EVERY and not (is_mapping and EVERY in node):
            steps = [(key, 1) for key in (node if is_mapping else range(len(node)))]
        else:
            steps = [_first_key(node, words)] if is_mapping or words[0] in map(str, range(len(node))) else []
        for key, used in steps:
            yield from ((key, *rest) for rest in _matches(_child(node, key), words[used:]))
    elif node is not None and len(words) == 1 and words[0] != EVERY:
        yield (words[0],)  # which is refused when it is set, rather than passed over


def expanded(document: Mapping[str, Any], changes: Mapping[str, object]) -> Mapping[str, object]:
    """The same changes with each `*` spelt out. A path that is named outright wins over a pattern."""
    if not any(map(_is_pattern, changes)):
        return changes
    problems, plain = Problems(), dict[str, object]()
    for pattern, value in changes.items():
        so_far = changed(document, plain) if _is_pattern(pattern) else document
        with problems.at(str(pattern)):
            found = [path for path in expand(so_far, pattern) if path == pattern or path not in changes]
            plain |= dict.fromkeys(found[::-1] if value is None else found, value)  # a list shrinks from its end
    problems.raise_any()
    return plain


def covers(pattern: str, path: str) -> bool:
    """Whether a path is at or below a pattern, or below a plain path."""
    words = (word if word == EVERY else glob.escape(word) for word in pattern.split("."))
    return fnmatchcase(f"{path}.", f"{'.'.join(words)}.*")


def changed(document: Mapping[str, Any], changes: Mapping[str, object]) -> dict[str, Any]:
    """A copy with each path set to its value. None removes a key. Problems are reported under the path."""
    problems, result = Problems(), dict(document)
    for path, value in changes.items():
        if len(problems) >= limits.MISTAKES:
            break
        with problems.at(str(path)):
            keys = split(result, path)
            _require_name(result, keys, value)
            times_a_service = keys[0] == "services" and keys[2:] in (("every",), ("at",), ("dates",))
            result = _with(result, keys, "never" if times_a_service and value is None else copied(value))
    problems.raise_any()
    return result


def copied(node: Any, seen: dict[int, Any] | None = None) -> Any:
    """With mappings and lists of its own, which the caller's later changes can't reach."""
    seen = {} if seen is None else seen
    if not isinstance(node, Mapping | list | tuple):
        return node
    if id(node) not in seen:
        seen[id(node)] = node  # for one that holds itself
        if isinstance(node, Mapping):
            seen[id(node)] = {key: copied(value, seen) for key, value in node.items()}
        else:
            seen[id(node)] = (list if isinstance(node, list) else tuple)(copied(item, seen) for item in node)
    return seen[id(node)]


def _require_name(document: Mapping[str, Any], keys: KeyPath, value: object) -> None:
    """A misspelt name must not quietly make a new entry. One is added by setting it whole."""
    names = document.get(str(keys[0])) or {}
    inside = keys[0] in NAMED and (len(keys) > 2 or (len(keys) == 2 and value is None))
    if inside and isinstance(names, Mapping) and keys[1] not in names:
        remedy = suggest(keys[1], map(str, names))
        raise InputError(f"{keys[0]} has no {shown(keys[1])} (to add one, set it whole); {remedy}")


def _with(node: Any, keys: KeyPath, value: object) -> Any:
    key, rest = keys[0], keys[1:]
    if isinstance(key, int):
        item = _with(node[key], rest, value) if rest else value
        return [*node[:key], *([] if item is None else [item]), *node[key + 1 :]]
    if node is not None and not isinstance(node, Mapping):
        raise InputError(f"{shown(node)} has no key {shown(key)}; set the whole value instead")
    node = dict(node or {})
    if value is None and key not in node:
        return node if rest else node | {key: None}  # kept, so that a misspelt key is still reported
    node[key] = _with(node.get(key), rest, value) if rest else value
    if value is None and not rest:
        del node[key]
    return node


def leaves(node: object, above: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Every single value below a node, with its keys."""
    if isinstance(node, Mapping | list | tuple):
        for key, value in node.items() if isinstance(node, Mapping) else enumerate(node):
            yield from leaves(value, (*above, key))
    else:
        yield above, node


def settings(node: object, above: str = "") -> dict[str, Any]:
    """Every single value below a node, by its path."""
    return {dotted(keys): value for keys, value in leaves(node, (above,) if above else ())}
