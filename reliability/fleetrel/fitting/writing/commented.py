"""Nested settings with comments, as plain data or as YAML."""

import io
import json
from dataclasses import dataclass
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

Tree = dict[str, Any]


@dataclass(frozen=True)
class Noted:
    """A value that is written on one line, with a comment."""

    value: object
    comment: str = ""


def plain(tree: Tree) -> Tree:
    """A tree without its comments."""
    return dict(json.loads(json.dumps(tree, default=lambda noted: noted.value)))


def yaml_text(tree: Tree) -> str:
    writer, text = YAML(), io.StringIO()
    writer.width = 4096
    writer.indent(sequence=4, offset=2)
    writer.dump(_block(tree), text)
    return text.getvalue()


def _block(tree: Tree) -> Any:
    block = CommentedMap()
    for key, value in tree.items():
        if isinstance(value, Noted):
            block[key] = _one_line(value.value)
            if value.comment:
                block.yaml_add_eol_comment(value.comment, key, column=0)
        elif isinstance(value, list):
            block[key] = [_one_line(item) for item in value]
        else:
            block[key] = _block(value) if isinstance(value, dict) else value
    return block


def _one_line(value: object) -> object:
    if not isinstance(value, dict | list):
        return value
    node = CommentedMap(value) if isinstance(value, dict) else CommentedSeq(value)
    node.fa.set_flow_style()
    return node
