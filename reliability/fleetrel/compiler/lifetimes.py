"""Which variables some statements could read without having set them: from their start, or since a wait."""

import ast
from collections.abc import Iterable, Iterator

BLOCK = "block__"
"""In a translated process, the variable that holds the number of the block to run next."""


def jumps_from(statements: list[ast.stmt]) -> Iterator[int]:
    for statement in statements:
        yield from (block for node in ast.walk(statement) if (block := _jump_in(node)) is not None)


def assigned(statements: Iterable[ast.stmt]) -> set[str]:
    return {name for statement in statements for name in _variables(statement, ast.Store)}


def read_before_set(blocks: list[list[ast.stmt]], entry: int) -> set[str]:
    """On any path from the block `entry`. Any test may go either way, and any loop may be skipped."""
    unset: set[str] = set()
    surely_set: dict[int, set[str]] = {}
    everything = assigned(statement for block in blocks for statement in block)

    def enter(block: int, known: set[str]) -> None:
        if block not in surely_set or not surely_set[block] <= known:
            surely_set[block] = known & surely_set.get(block, known)
            follow(blocks[block], surely_set[block])

    def follow(statements: list[ast.stmt], known: set[str]) -> set[str]:
        for statement in statements:
            if (block := _jump_in(statement)) is not None:
                enter(block, known)
            elif isinstance(statement, ast.If | ast.While):
                unset.update(_variables(statement.test, ast.Load) - known)
                known = follow(statement.body, known) & follow(statement.orelse, known)
            elif isinstance(statement, ast.For):
                unset.update(_variables(statement.iter, ast.Load) - known)
                follow(statement.body, known | _variables(statement.target, ast.Store))
            else:
                read = ast.expr_context if isinstance(statement, ast.AugAssign) else ast.Load
                unset.update(_variables(statement, read) - known)
                leaves = isinstance(statement, ast.Return | ast.Raise | ast.Break | ast.Continue)
                known = known | (everything if leaves else _variables(statement, ast.Store))
        return known

    enter(entry, set())
    return unset


def _jump_in(node: ast.AST) -> int | None:
    match node:
        case ast.Assign([ast.Name(name)], ast.Constant(int(block))) if name == BLOCK:
            return block
    return None


def _variables(tree: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, use)}
