"""The pages' templates, and an author's replacements for them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from walkatlas.errors import WalkatlasError, suggest
from walkatlas.files import read_text

OWN = jinja2.PackageLoader("walkatlas.templates", "")
VARIABLES = ("site", "page", "study", "article", "assets", "version")


def _environment(overrides: Mapping[str, str]) -> jinja2.Environment:
    # Sandboxed, because `upgrade` runs the templates stored in a site that anyone may have made.
    return ImmutableSandboxedEnvironment(
        loader=jinja2.ChoiceLoader([jinja2.DictLoader(overrides), OWN, jinja2.PrefixLoader({"walkatlas": OWN})]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        line = f" at line {error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else ""
        raise WalkatlasError(
            f"The template {name} failed{line}: {error}. Correct or remove it in the folder that site.templates names."
        ) from error


def read_overrides(folder: Path) -> dict[str, str]:
    """The folder's templates, checked as far as they can be before there is a site to render."""
    overrides = {path.name: read_text(path) for path in sorted(folder.glob("*.html"))}
    environment, used = _environment(overrides), set()
    for name, text in overrides.items():
        with _blaming(name):
            tree = environment.parse(text)
            for unknown in sorted(meta.find_undeclared_variables(tree) - {*VARIABLES, "super"}):
                raise jinja2.UndefinedError(f'"{unknown}" is none of {", ".join(VARIABLES)}')
            for other in filter(None, meta.find_referenced_templates(tree)):
                if other == name:
                    raise jinja2.TemplateError(f'it refers to itself, and the original is "walkatlas/{name}"')
                used.add(environment.get_template(other).name)
    own = [name for name in OWN.list_templates() if name.endswith(".html")]
    for name in sorted(set(overrides) - used - set(own)):
        raise WalkatlasError(f"{folder / name} takes the place of no template. {suggest(name, own)}")
    return overrides


class Templates:
    def __init__(self, overrides: Mapping[str, str]) -> None:
        self._environment, self._overridden = _environment(overrides), " or ".join(overrides)

    def render(self, name: str, **values: Any) -> str:
        """`values` are plain data, which leaves a template nothing to call."""
        with _blaming(self._overridden) if self._overridden else nullcontext():
            try:
                return self._environment.get_template(name).render(values)
            except jinja2.UndefinedError as error:
                # When one of our own templates misses a value, the fault is in the records, as for any missing key.
                raise LookupError(error.message) from error
