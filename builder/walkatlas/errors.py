"""The one exception type for failures that a user can put right."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

MOST_NAMES_LISTED = 20


class WalkatlasError(ValueError):
    """A user's mistake. The message names the file, key or value, and the remedy.

    It is a ValueError so that the config's validators can raise it, and have it listed with the others.
    """


class WalkatlasWarning(UserWarning):
    """Something that is probably a mistake, though the result is what was asked for."""


def some(names: Iterable[object], most: int = MOST_NAMES_LISTED) -> str:
    """The first of the names, for a message."""
    texts = list(map(str, names))
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence that offers the valid name nearest to `name`, or else lists the valid ones."""
    by_folded = {option.casefold(): option for option in valid}
    if close := get_close_matches(name.casefold(), by_folded, n=1):
        return f'Did you mean "{by_folded[close[0]]}"?'
    return f"Choose from: {some(by_folded.values())}." if by_folded else "There are none to choose from."


def warn(message: str) -> None:
    warnings.warn(message, WalkatlasWarning, stacklevel=2)


def listed(problems: list[str], where: str) -> WalkatlasError:
    """One error that reports every problem found in `where`."""
    count = "a problem" if len(problems) == 1 else f"{len(problems)} problems"
    return WalkatlasError("\n  ".join([f"{where} has {count}:", *problems]))


@contextmanager
def concerning(subject: str) -> Iterator[None]:
    """Says what a mistake that is found within the block is about."""
    try:
        yield
    except WalkatlasError as error:
        raise WalkatlasError(f"{subject}: {error}") from error


@contextmanager
def noting(problems: list[str], subject: str) -> Iterator[None]:
    """Adds a mistake that is found within the block to `problems`, so that all can be `listed` at once."""
    try:
        with concerning(subject):
            yield
    except WalkatlasError as error:
        problems.append(str(error))


@contextmanager
def file_errors() -> Iterator[None]:
    """Reports a full disk or a refused folder as something that the user can put right."""
    try:
        yield
    except OSError as error:
        raise WalkatlasError(
            f"{error.filename or 'A file'} could not be used: {error.strerror or error}. "
            "Make room or allow access, or choose another folder."
        ) from error
