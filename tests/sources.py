"""Changing what the cache takes for walkatlas's source, while the code that runs stays the same."""

import ast
from contextlib import contextmanager
from unittest.mock import patch

from walkatlas.caching import own_code


@contextmanager
def replaced(sources):
    def forget():
        own_code._outline.cache_clear()
        own_code._reached.cache_clear()

    try:
        with patch.dict(own_code.SOURCES, sources):
            forget()
            yield
    finally:
        forget()


def edited(*names, but=()):
    """Adds a statement to every function and class under the dotted names, such as "pages" or "render.edits.Edit"."""
    prefixes, sources = tuple(f"walkatlas.{name}." for name in names), {}
    for module, source in own_code.SOURCES.items():
        if any(prefix.startswith(f"{module}.") or f"{module}.".startswith(prefix) for prefix in prefixes):
            tree = ast.parse(source)
            for node in tree.body:
                if not isinstance(node, ast.FunctionDef | ast.ClassDef) or node.name in but:
                    continue
                if f"{module}.{node.name}.".startswith(prefixes):
                    node.body += ast.parse("edited = True").body
                    sources[module] = ast.unparse(tree).encode()
    assert sources, f"There is nothing under {names}."
    return replaced(sources)
