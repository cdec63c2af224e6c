"""The names of a study's attributes, when several scorers may each have their own."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from walkatlas.errors import WalkatlasError, suggest

SHOWN, TRAINING = ("both", "judge"), ("both", "train")
"""The roles of the scorers that the site shows, and of those that may train a direction."""


def fold(name: str) -> str:
    """The form in which names are compared: "No_Beard" and "no beard" are one name."""
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFC", name)).strip().casefold()


class Attribute(NamedTuple):
    name: str
    label: str
    """The name, followed by its scorer's where the site shows two of that name."""
    scorer: int
    column: int
    """Its position among the scores of all scorers, in their order."""
    role: str


class Attributes:
    def __init__(self, scorers: Sequence[tuple[str, str, Sequence[str]]]) -> None:
        """From each scorer's name, role and attribute names."""
        self.scorers = [name for name, _, _ in scorers]
        shown = Counter(fold(name) for _, role, names in scorers if role in SHOWN for name in names)
        self.all: list[Attribute] = []
        for position, (scorer, role, names) in enumerate(scorers):
            own = Counter(map(fold, names))
            for name in names:
                alone = role in SHOWN and shown[fold(name)] == own[fold(name)]
                label = name if alone else f"{name} ({scorer})"
                self.all.append(Attribute(name, label, position, len(self.all), role))
        self.shown = [attribute for attribute in self.all if attribute.role in SHOWN]
        self._positions = {attribute: at for at, attribute in enumerate(self.shown)}
        self._named: dict[str, list[Attribute]] = defaultdict(list)
        for each in self.all:
            for name in (each.name, f"{each.name} ({self.scorers[each.scorer]})"):
                self._named[fold(name)].append(each)

    def judged(self, name: str) -> Attribute:
        """The attribute called `name` among those that the site shows."""
        return self._one(name, SHOWN)

    def position(self, name: str) -> int:
        """Its place among those that the site shows."""
        return self._positions[self.judged(name)]

    def called(self, name: str) -> int | None:
        """The place of the one attribute of that name that the site shows, if there is just one."""
        found = self._matches(name, SHOWN)
        return self._positions[found[0]] if len(found) == 1 else None

    def either(self, name: str) -> Attribute:
        """The attribute called `name` that the site shows or, if there is none, that is kept for training."""
        return self._one(name, SHOWN if self._matches(name, SHOWN) else (*SHOWN, "train"))

    def trained(self, name: str) -> Attribute:
        """The attribute called `name`, from a scorer kept for training if one has it."""
        if not self._matches(name, TRAINING) and self._matches(name, SHOWN):
            raise WalkatlasError(f'only a scorer with role = "judge" has "{name}". Give it role = "both".')
        return self._one(name, ("train",) if self._matches(name, ("train",)) else TRAINING)

    def pairs(self) -> list[tuple[Attribute, Attribute]]:
        """Attributes of the same name from different scorers."""
        by_name = defaultdict(list)
        for attribute in self.all:
            by_name[fold(attribute.name)].append(attribute)
        return [(a, b) for same in by_name.values() for a, b in combinations(same, 2) if a.scorer != b.scorer]

    def _matches(self, name: str, roles: Sequence[str]) -> list[Attribute]:
        found = [attribute for attribute in self._named.get(fold(name), ()) if attribute.role in roles]
        return [attribute for attribute in found if attribute.label == name] or found

    def _one(self, name: str, roles: Sequence[str]) -> Attribute:
        if not (found := self._matches(name, roles)):
            known = (attribute.label for attribute in self.all if attribute.role in roles)
            raise WalkatlasError(f'there is no attribute "{name}". {suggest(name, known)}')
        if len(found) > 1:
            options = " or ".join(f'"{attribute.name} ({self.scorers[attribute.scorer]})"' for attribute in found)
            raise WalkatlasError(f'more than one attribute is called "{name}". Write {options}.')
        return found[0]
