"""Walks that a user supplies as arrays, and the checks on them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from walkatlas.config.validation import numbers
from walkatlas.errors import WalkatlasError, concerning, suggest
from walkatlas.limits import check_size

Scoring = Callable[[np.ndarray], ArrayLike]


@dataclass
class Walks:
    """One direction's N walks of T steps. Arrays may be anything that NumPy can read, memory maps included."""

    t: Any
    """The steps [T], rising."""
    scores: Any = None
    """[N, T, K]"""
    frames: Any = None
    """uint8 [N, T, H, W, C], with one channel or three."""
    features: Any = None
    """[N, ...], which place the walks in the projection. Default: small copies of the frames, else the scores."""
    target: str | None = None
    """The attribute that the direction is meant to change."""
    unit: Literal["sigma", "raw"] = "raw"
    """`sigma` when t counts the population's standard deviations along the direction."""
    method: str = "python"
    space: str | None = None
    origin: str = "Computed outside walkatlas."
    """A sentence on how it was found."""


def _frames(values: ArrayLike, count: int | None, steps: int) -> np.ndarray:
    frames = np.asarray(values)
    shaped = frames.ndim == 5 and frames.size and frames.shape[1] == steps and frames.shape[4] in (1, 3)
    if frames.dtype != np.uint8 or not shaped or count not in (None, len(frames)):
        raise WalkatlasError(
            f"frames is {frames.dtype} {list(frames.shape)}. It must be uint8 [{count or 'walks'}, {steps}, "
            "height, width, 3 or 1], with values from 0 to 255."
        )
    return frames


def _one(walks: Walks, attributes: list[str], scorer: Scoring | None, count: int | None, steps: int | None) -> Walks:
    t = numbers(walks.t, (steps,), "t", float)
    if len(t) < 2 or not np.allclose(np.diff(t), t[1] - t[0], 1e-3, 0) or t[1] <= t[0]:
        raise WalkatlasError(f"t is {t.tolist()}. It must be two or more rising steps, evenly spaced.")
    if walks.target is not None and walks.target not in attributes:
        raise WalkatlasError(f'its target "{walks.target}" is not an attribute. {suggest(walks.target, attributes)}')
    if walks.unit not in ("sigma", "raw"):
        raise WalkatlasError(f'its unit is "{walks.unit}". Choose "sigma" or "raw".')
    frames, scores = None if walks.frames is None else _frames(walks.frames, count, len(t)), walks.scores
    count = count if frames is None else len(frames)
    if scores is not None:
        scores = numbers(scores, (count, len(t), len(attributes)), "scores")
        count = len(scores)
    elif frames is None or scorer is None:
        raise WalkatlasError("it has no scores. Give scores, or frames and a scorer.")
    features = walks.features
    if features is not None:
        features = numbers(features, (count, *[None] * max(1, np.ndim(features) - 1)), "features")
    return replace(walks, t=t, scores=scores, frames=frames, features=features)


def checked(directions: Mapping[str, Walks], attributes: list[str], scorer: Scoring | None) -> dict[str, Walks]:
    """The directions with NumPy arrays that fit together, and with scores. All are checked before any is scored."""
    named = directions.items() if isinstance(directions, Mapping) else ()
    if not named or not all(isinstance(name, str) and isinstance(walks, Walks) for name, walks in named):
        raise WalkatlasError("directions is empty, or is not a dictionary with a walkatlas.Walks for each name.")
    result: dict[str, Walks] = {}
    count = steps = None
    for name, walks in directions.items():
        with concerning(f'Direction "{name}"'):
            result[name] = one = _one(walks, attributes, scorer, count, steps)
        count, steps = (one.frames if one.scores is None else one.scores).shape[:2]
        with concerning("The arrays are too large"):
            check_size(len(directions), count, steps, len(attributes), count)
    for name, walks in result.items():
        if scorer and walks.scores is None:
            shape, what = (steps, len(attributes)), f'The scorer\'s result for a walk of "{name}"'
            walks.scores = np.stack([numbers(scorer(np.array(walk)), shape, what) for walk in walks.frames])
    return result


def starting_scores(directions: Mapping[str, Walks], starts: ArrayLike | None) -> np.ndarray:
    """[N, K]. A frame other than the middle one is part of the slope, and would seem to explain it."""
    first = next(iter(directions.values()))
    count, steps, width = first.scores.shape
    if starts is not None:
        return numbers(starts, (count, width), "starts")
    middle = first.scores[:, steps // 2]
    for walks in directions.values():
        centred = abs(walks.t[steps // 2]) < 1e-6 * np.ptp(walks.t) and steps % 2
        if not centred or (np.abs(walks.scores[:, steps // 2] - middle) > 0.01 * middle.std(0) + 1e-6).any():
            raise WalkatlasError(
                "The walks do not all have the unedited image as their middle frame, at t = 0. "
                "Give starts: the scores [N, K] of the unedited images."
            )
    return middle
