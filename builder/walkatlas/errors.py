"""The one exception type for failures that a user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_NAMES_LISTED = 20


class WalkatlasError(Exception):
    """A user's mistake. The message names the file, key or value, and the remedy."""


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence that offers the valid name nearest to `name`, or else lists the valid ones."""
    by_folded = {option.casefold(): option for option in valid}
    if close := get_close_matches(name.casefold(), by_folded, n=1):
        return f'Did you mean "{by_folded[close[0]]}"?'
    options = list(by_folded.values())
    if not options:
        return "There are none to choose from."
    more = f" and {len(options) - MOST_NAMES_LISTED} more" if len(options) > MOST_NAMES_LISTED else ""
    return f"Choose from: {', '.join(options[:MOST_NAMES_LISTED])}{more}."
