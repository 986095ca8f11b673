"""YAML in and out. Values stay as they were typed, so `NO` is a name and `010` isn't eight."""

import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.composer import Composer
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from fleetrel.errors import InputError
from fleetrel.io.decoding import decoded
from fleetrel.scenario import limits, marks
from fleetrel.scenario.problems import KeyPath, Problem, Problems, ScenarioError, Source
from fleetrel.scenario.values.units import as_fraction

ONLY_IN_PYTHON = "a scenario with a sensor or policy from Python can't be written as a file"
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{0,14}[1-9])?")
_CUT_NUMBER = re.compile(r"(?<![0-9.:])([0-9]+),([0-9]+)")
_GROUPED_QUANTITY = re.compile(r"[0-9]{1,3},[0-9]{3}(,000)? *[^\W\d_]+")


def read_file(file: Path, encoding: str | None = None) -> tuple[Any, Source, list[Problem]]:
    """A file's document, the line of each key, and the mistakes that didn't stop the reading."""
    try:
        with file.open("rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise ScenarioError([Problem((), f"can't be read: {error.strerror}", str(file))]) from None
    try:
        reader = _Reader(_decode(data, encoding))
    except ScenarioError as error:
        raise ScenarioError(Source(file).locate(error.problems)) from None
    return reader.document, Source(file, reader.lines, encoding), reader.problems


def read_value(text: str, path: str = "") -> Any:
    """A value as it would be typed after the key at a dotted path."""
    reader = _Reader(text, (path,))
    reader.problems.raise_any()
    return reader.document


def unsettled_value(text: str) -> Any:
    """The same, where the rest of a file is yet to settle its doubtful numbers."""
    reader = _Reader(text, None)
    reader.problems.raise_any()
    return reader.document


def plain_value(text: str) -> Any:
    """What a text with no quotes or brackets stands for. It is a number only if that would be written the same."""
    if _NUMBER.fullmatch(text) and str(number := float(text) if "." in text else int(text)) == text:
        return number
    return _WORDS.get(text.casefold(), text)


def to_yaml(document: Mapping[str, Any]) -> str:
    """Write a document as text that reads back the same."""
    yaml, stream = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style, yaml.width = None, 110
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.representer.ignore_aliases = lambda *_: True
    try:
        yaml.dump(marks.unmistakable({key: value for key, value in document.items() if value is not None}), stream)
    except YAMLError:
        raise InputError(ONLY_IN_PYTHON) from None
    return stream.getvalue()


def _decode(data: bytes, encoding: str | None) -> str:
    if len(data) > limits.FILE_BYTES:
        raise _stop(f"the file is over the limit of {limits.FILE_BYTES:,} bytes")
    try:
        text = decoded(data, encoding)
    except InputError as error:
        raise _stop(str(error)) from None
    if text is None:
        raise _stop("this isn't a text file; save it as UTF-8")
    text = text.replace("\u00a0", " ")  # pasted from a page, and YAML would take it for a letter
    return "".join(map(_without_tabs, text.splitlines(keepends=True)))


def _without_tabs(line: str) -> str:
    """A tab is a space, but for one in an indent, whose depth can't be known."""
    rest = line.lstrip(" \t")
    indent = len(line) - len(rest) if rest.strip() and not rest.startswith("#") else 0
    return line[:indent] + line[indent:].replace("\t", " ")


def _stop(message: str, line: int | None = None, path: KeyPath = ()) -> ScenarioError:
    return ScenarioError([Problem(path, message, line=line)])


class _BoundedComposer(Composer):
    """Stops at the limits, so that a file past them is refused before the rest of it is parsed."""

    _values = _levels = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self._values += 1
        line = self.parser.peek_event().start_mark.line + 1
        if self._values > limits.VALUES:
            raise _stop(f"the file is past the limit of {limits.VALUES:,} values", line)
        if self._levels > limits.NESTING:
            raise _stop(f"nested past the limit of {limits.NESTING} levels", line)
        self._levels += 1
        node = super().compose_node(parent, index)
        self._levels -= 1
        return node


def _compose(text: str) -> Node | None:
    yaml = YAML(typ="base", pure=True)
    yaml.Composer = _BoundedComposer
    try:
        root: Node | None = yaml.compose(text)
    except ScenarioError:
        raise
    except (YAMLError, ValueError, AssertionError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        remedy = "indent with spaces, not tabs" if "'\\t'" in cause else "check indents, brackets and quotes"
        raise _stop(f"this isn't valid YAML ({cause}); {remedy}", mark and mark.line + 1) from None
    return root


class _Reader:
    def __init__(self, text: str, key: KeyPath | None = ()) -> None:
        """`key` is the one whose value the text is. With None, doubtful numbers stay as they are."""
        self.text = text
        self.lines: dict[KeyPath, int] = {}
        self.problems = Problems()
        self._values = 0
        root = _compose(text)
        read = None if root is None else self._read(root, ())
        self.document = read if key is None else marks.settled(read, self.problems, key)

    def _read(self, node: Node, path: KeyPath, in_flow: bool = False) -> Any:
        line = self.lines.setdefault(path, node.start_mark.line + 1)
        self._values += 1
        if self._values > limits.VALUES or len(path) > limits.NESTING:
            reach = f"{limits.VALUES:,} values and {limits.NESTING} levels"
            raise _stop(f"with aliases expanded, this is past the limits of {reach}", line, path[:2])
        if not str(node.tag).startswith("tag:yaml.org,2002:") or "python" in str(node.tag):
            self.problems.append(Problem(path, f"tags such as {node.tag} aren't read; remove it", line=line))
        if isinstance(node, ScalarNode):
            return self._scalar(node, path, in_flow)
        in_flow = bool(getattr(node, "flow_style", False))
        if isinstance(node, MappingNode):
            return self._mapping(node, path, in_flow)
        return [self._read(item, (*path, index), in_flow) for index, item in enumerate(self._items(node.value))]

    def _pairs(self, pairs: list[tuple[Node, Node]]) -> list[tuple[Node, Node]]:
        """In braces, YAML cuts `{mean: 140,000 mi}` at the comma, and makes a key with no value of the rest."""
        whole: list[tuple[Node, Node]] = []
        for key, value in pairs:
            if whole and value.value == "" and (joined := self._joined(whole[-1][1], key)):
                whole[-1] = whole[-1][0], joined
            else:
                whole.append((key, value))
        return whole

    def _items(self, items: list[Node]) -> list[Node]:
        """It cuts `[9,000 mi]` too. That is one quantity, since the 9 has no unit of its own."""
        whole: list[Node] = []
        for item in reversed(items):
            if whole and (joined := self._joined(item, whole[-1])) and _GROUPED_QUANTITY.fullmatch(joined.value):
                whole[-1] = joined
            else:
                whole.append(item)
        return whole[::-1]

    def _joined(self, left: Node, right: Node) -> Node | None:
        """The one value of two that have only a comma between their digits."""
        if not all(isinstance(node, ScalarNode) and not node.style for node in (left, right)):
            return None
        end = left.end_mark.index
        if right.start_mark.index != end + 1 or not _CUT_NUMBER.fullmatch(self.text[end - 1 : end + 2]):
            return None
        return ScalarNode(left.tag, f"{left.value},{right.value}"[:200], left.start_mark, right.end_mark)

    def _scalar(self, node: ScalarNode, path: KeyPath, in_flow: bool) -> Any:
        text: str = node.value
        if node.style:
            return text
        end = node.end_mark.index
        cut = in_flow and _CUT_NUMBER.search(self.text, max(node.start_mark.index, end - 30), end + 30)
        if cut and cut.end(1) == end:
            split = f"the comma in '{cut[0]}' splits it in two; for one number write {cut[1]}{cut[2]}"
            self.problems.append(Problem(path, f"{split} or {as_fraction(cut[0])}, and for two add a space"))
        return plain_value(text)

    def _mapping(self, node: MappingNode, path: KeyPath, in_flow: bool) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in self._pairs(node.value):
            line = key.start_mark.line + 1
            if not isinstance(key, ScalarNode):
                self.problems.append(Problem(path, "a key must be a plain name", line=line))
            elif key.value == "<<":
                merged = self._merged(value, path, line) | merged
            elif key.value in own:
                first = self.lines[*path, key.value]
                message = f"this key is given twice (first on line {first}); keep one"
                self.problems.append(Problem((*path, key.value), message, line=line))
            else:
                self.lines[*path, key.value] = line
                own[key.value] = self._read(value, (*path, key.value), in_flow)
        return merged | own

    def _merged(self, node: Node, path: KeyPath, line: int) -> dict[str, Any]:
        found = self._read(node, (*path, "<<"))
        mappings = found if isinstance(found, list) else [found]
        if not all(isinstance(mapping, dict) for mapping in mappings):
            raise _stop("<< merges mappings, and this isn't one", line, path)
        return {key: value for mapping in reversed(mappings) for key, value in mapping.items()}
