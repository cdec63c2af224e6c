"""Hashes of Python by what it does: comments, docstrings and line numbers do not count."""

import ast
import bisect
import dis
import hashlib
import warnings
from functools import cache as once
from types import CodeType

Outline = dict[str, tuple[list[str], list[str]]]
"""For each name at a module's top level, the hashes of the statements that define it and the dotted names that they
use. Statements that define no single name are under ""."""


def hash_of(text: str | bytes) -> str:
    return hashlib.sha256(text.encode() if isinstance(text, str) else text).hexdigest()


def _parse(source: bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [line for line in body if not (isinstance(line, ast.Expr) and type(line.value) is ast.Constant)]
    return tree


@once
def source_hash(source: bytes) -> str:
    """A file that cannot be parsed counts by its bytes."""
    try:
        return hash_of(ast.unparse(_parse(source)))
    except (SyntaxError, ValueError, RecursionError):
        return hash_of(source)


def _imported(node: ast.AST) -> list[tuple[str, str]]:
    """The names that an import binds, each with the dotted name that it stands for."""
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return []
    prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
    return [(each.asname or each.name.partition(".")[0], prefix + each.name) for each in node.names]


def outline(module: str, source: bytes) -> Outline:
    found: Outline = {}
    for statement in _parse(source).body:
        match statement:
            case ast.Import() | ast.ImportFrom():
                for name, dotted in _imported(statement):
                    hashes, uses = found.setdefault(name, ([], []))
                    hashes.append(hash_of(f"{name} is {dotted}"))
                    uses.append(dotted)
                continue
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                pass
            case ast.AnnAssign(ast.Name(name)):
                pass
            case _:
                name = ""
        nodes, (hashes, uses) = list(ast.walk(statement)), found.setdefault(name, ([], []))
        hashes.append(hash_of(ast.unparse(statement)))
        uses += {f"{module}.{node.id}" for node in nodes if isinstance(node, ast.Name)}
        uses += [dotted for node in nodes for _, dotted in _imported(node)]
    return found


def instructions(code: CodeType) -> list[object]:
    """What compiled code does. A docstring renumbers constants, so each is given by its value."""
    bytecode = dis.Bytecode(code)
    steps: list[dis.Instruction] = []
    for step in bytecode:
        if step.opname == "STORE_NAME" and step.argval in ("__doc__", "__firstlineno__"):
            steps.pop()
        elif step.opname not in ("NOP", "EXTENDED_ARG"):
            steps.append(step)

    def position(offset: int) -> int:
        return bisect.bisect_left(steps, offset, key=lambda step: step.offset)

    def argument(step: dis.Instruction) -> object:
        if step.opcode in dis.hasconst:
            return code.co_consts[step.arg or 0]
        return position(step.argval) if step.opcode in dis.hasjrel else step.argrepr or step.arg

    handlers = [list(map(position, entry[:3])) for entry in bytecode.exception_entries]  # type: ignore[attr-defined]
    return [code.co_varnames, code.co_argcount, handlers, [(step.opname, argument(step)) for step in steps]]
