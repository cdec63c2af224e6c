"""From the config's entries to directions that are ready to walk."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from walkatlas.attributes import fold
from walkatlas.directions.base import Found, Method, describe
from walkatlas.directions.vectors import normalise, orthogonalise, restrict, straight
from walkatlas.errors import WalkatlasError, concerning, listed, noting, suggest
from walkatlas.render.edits import Curved, Edit, Straight
from walkatlas.render.spaces import Space
from walkatlas.study.study import Study


@dataclass
class Direction:
    name: str
    edit: Edit
    t: np.ndarray
    about: dict[str, Any]
    """The keys of its entry in the bundle's index that say what it is."""
    group: str | None = None
    candidates: int = 1


def dependency_order(entries: Sequence[Method]) -> list[int]:
    """Positions in `entries`, each after those it is made orthogonal to. Checks the names as it goes."""
    names = [(name, at) for at, entry in enumerate(entries) for name in entry.names()]
    owners: dict[str, int] = {}
    problems = []
    for name, at in names:
        if fold(name) in owners:
            problems.append(f'two are called "{name}". Rename one.')
        owners[fold(name)] = at
    for entry in entries:
        for other in entry.orthogonal_to:
            if fold(other) not in owners:
                hint = suggest(other, (name for name, _ in names))
                problems.append(f'"{entry.name}" is orthogonal_to "{other}", and no direction has that name. {hint}')
    if problems:
        raise WalkatlasError(" ".join(problems))
    needs = {at: [owners[fold(other)] for other in entry.orthogonal_to] for at, entry in enumerate(entries)}
    try:
        return list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        circle = " → ".join(f'"{entries[at].name}"' for at in error.args[1])
        raise WalkatlasError(f"orthogonal_to leads back to itself ({circle}). Remove one link.") from None


def check_directions(study: Study, entries: Sequence[Method]) -> list[Space]:
    """Each entry's space, after reporting all the mistakes that can be found without rendering."""
    problems: list[str] = []
    spaces: dict[str, Space] = {}
    for entry in (entries[at] for at in dependency_order(entries)):
        with noting(problems, f'directions["{entry.name}"]'):
            space = entry.check(study)
            spaces |= dict.fromkeys(map(fold, entry.names()), space)
            if study.given is not None:
                space.locate(study.model.batch(study.given[:1]))
            if study.photos and study.photos.settings.walk:
                bench = study.photos.bench
                space.locate(study.model.batch(bench.codes(bench.latents(1))))
            for other in entry.orthogonal_to:
                if (theirs := spaces.get(fold(other), space)).name != space.name:
                    raise WalkatlasError(
                        f'orthogonal_to needs one space, not {describe(space)} and {describe(theirs)} ("{other}").'
                    )
    if problems:
        raise listed(problems, "walkatlas.toml")
    return [spaces[fold(entry.names()[0])] for entry in entries]


def find_directions(study: Study, entries: Sequence[Method], spaces: Sequence[Space]) -> list[Direction]:
    directions: dict[str, Direction] = {}
    for at in dependency_order(entries):
        entry = entries[at]
        with concerning(f'Direction "{entry.name}"'):
            results = entry.find(study, spaces[at])
        for name, flip, found in zip(entry.names(), entry.flips(), results, strict=True):
            with concerning(f'Direction "{name}"'):
                others = [directions[fold(other)] for other in entry.orthogonal_to]
                directions[fold(name)] = _finish(study, entry, name, -1 if flip else 1, found, others)
    _group(entries, directions)
    return [directions[fold(name)] for entry in entries for name in entry.names()]


def _group(entries: Sequence[Method], directions: dict[str, Direction]) -> None:
    """Names the repeats of each method. Directions with different aims or units are never repeats of each other."""
    members: dict[tuple[str | None, str], dict[object, list[Direction]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        # The components of one entry are different directions, not repeats.
        for name in entry.names() if entry.group or len(entry.names()) == 1 else ():
            about = directions[fold(name)].about
            aim = about["target"], about["training"] and about["training"]["attribute"], about["unit"]
            members[entry.group, "" if entry.group else entry.recipe()][aim].append(directions[fold(name)])
    for (declared, _), by_aim in members.items():
        for repeats in by_aim.values():
            first = repeats[0].name
            for direction in repeats:
                direction.group = f"{declared} ({first})" if declared and len(by_aim) > 1 else declared or first


def _finish(study: Study, entry: Method, name: str, sign: int, found: Found, others: list[Direction]) -> Direction:
    space, unit = found.space, entry.unit
    centre: str | None
    cosines: Sequence[float] = ()
    edit: Edit
    if found.vector is None:
        assert found.path is not None
        edit, rows = Curved(space, found.path, sign), 1
        # A path chooses its own centre, and what t counts, unless its author says that it counts σ.
        centre, unit = None, entry.unit if "unit" in entry.model_fields_set else "raw"
    else:
        stack = np.broadcast_arrays(sign * found.vector, *map(_vector, others))
        own, *conditions = (restrict(np.asarray(vector, np.float64), space) for vector in stack)
        own = normalise(own, "it is zero in every layer that is edited, so there is nowhere to walk.")
        if conditions:
            own, cosines = orthogonalise(own, conditions)  # type: ignore[assignment]
        centre = entry.centre or study.walks.centre
        edit, rows = straight(study, space, own, unit, centre), len(own)
    attributes, target = study.panel.attributes, entry.target or found.target
    about = {
        "name": name,
        "method": entry.method,
        "origin": found.origin + (" Flipped." if sign < 0 else ""),
        "unsupervised": entry.unsupervised and target is None,
        "space": "w+" if rows > 1 else space.name,
        "layers": space.layers,
        "centre": centre,
        "unit": unit,
        "orthogonal_to": [{"name": o.name, "cosine": float(c)} for o, c in zip(others, cosines, strict=True)],
        "training": found.training,
        "target": attributes.called(name) if target is None else attributes.position(target),
        "companions": [attributes.position(other) for other in entry.companions],
    }
    return Direction(name, edit, entry.steps(study), about, candidates=found.candidates)


def _vector(direction: Direction) -> np.ndarray:
    if not isinstance(direction.edit, Straight):
        raise WalkatlasError(f'"{direction.name}" is a path with no one vector to be orthogonal to.')
    return direction.edit.vector
