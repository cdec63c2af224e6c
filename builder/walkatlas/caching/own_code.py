"""The part of walkatlas that computes a value: a definition, all that it names, and so on through every import."""

import json
import sys
from contextlib import suppress
from functools import cache as once
from functools import partial
from importlib import metadata
from types import FunctionType, MethodType
from typing import NamedTuple

from walkatlas.caching.locations import PACKAGE, default_cache
from walkatlas.caching.source import Outline, hash_of, outline
from walkatlas.files import replacing

SOURCES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path.read_bytes()
    for path in PACKAGE.rglob("[a-z_]*.py")
}
"""Read at once, so that a file which is edited while Python runs does not lend its key to the code in memory."""
COMPUTE_NOTHING = {"bundle", "cli", "commands", "errors", "failed_downloads", "pages", "progress", "records"}
"""These hold output, messages and types, on which no cached value may depend."""
ALGORITHMS = {"sklearn": "scikit-learn", "umap": "umap-learn", "PIL": "pillow", "pi_heif": "pi-heif", "scipy": "scipy"}
"""The libraries whose releases can change a result by more than rounding, with their names on PyPI."""

_version = once(metadata.version)


class OwnCode(NamedTuple):
    key: str
    libraries: list[tuple[str, str]]
    """Those of ALGORITHMS that it uses, with their versions."""


def own_code(*values: object) -> OwnCode:
    """Of functions, classes and instances. Any that is not from walkatlas adds nothing."""
    key, libraries = _reached(frozenset(name for value in values for name in _definitions(value)))
    return OwnCode(key, [(name, _version(name)) for name in libraries])


def _definitions(value: object) -> list[str]:
    """A function brings the classes of what it holds, since `self` may be of a subclass that it never names."""
    held = []
    if isinstance(value, partial):
        return [name for part in (value.func, *value.args) for name in _definitions(part)]
    if isinstance(value, MethodType):
        held.append(value.__self__)
        value = value.__func__
    for cell in getattr(value, "__closure__", None) or ():
        with suppress(ValueError):  # The variable has no value yet.
            held.append(cell.cell_contents)
    named = [each if isinstance(each, type | FunctionType) else type(each) for each in (value, *held)]
    names = [f"{each.__module__}.{each.__qualname__.partition('.')[0]}" for each in named if each.__module__ in SOURCES]
    return [name.removesuffix(".<lambda>") for name in names]


@once
def _reached(roots: frozenset[str]) -> tuple[str, list[str]]:
    seen, waiting, hashes = set(), list(roots), []
    while waiting:
        dotted = waiting.pop()
        package, *inside = dotted.split(".")
        if dotted in seen or (package == "walkatlas" and COMPUTE_NOTHING.intersection(inside[:1])):
            continue
        seen.add(dotted)
        module, _, name = dotted.rpartition(".")
        if dotted in SOURCES:
            waiting += [f"{dotted}.{each}" for each in _outline(dotted)]
        elif module in SOURCES:
            statements, uses = _outline(module).get(name, ([], []))
            hashes += [f"{dotted} {statements}"] if statements else []
            waiting += [*uses, f"{module}."]
    packages = {dotted.partition(".")[0] for dotted in seen}
    return hash_of(str(sorted(hashes))), [name for package, name in ALGORITHMS.items() if package in packages]


@once
def _outline(module: str) -> Outline:
    """Kept on disk as bytecode is, so that a build parses only the files that have changed."""
    path = default_cache() / "outlines" / f"{module}.json"
    stamp = hash_of(SOURCES[module] + SOURCES[outline.__module__] + sys.version.encode())
    with suppress(OSError, ValueError, KeyError):
        return json.loads(path.read_bytes())[stamp]
    found = outline(module, SOURCES[module])
    with suppress(OSError), replacing(path) as temporary:
        temporary.write_text(json.dumps({stamp: found}))
    return found
