"""Directions against one another. D counts directions; all walk the same N codes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from walkatlas.analysis.fits import ratio
from walkatlas.analysis.summaries import mean_interval, unit

MATCHED_CHANGE = 1.0
"""Directions are compared where they have changed their subject by this many standard deviations."""
RESISTS = 0.5
"""A code resists a direction when its effect on the subject is less than this share of the mean effect."""


def cosines(vectors: Sequence[tuple[str, np.ndarray] | None]) -> np.ndarray:
    """[D, D] between each direction's space and flat vector; NaN across spaces, and for a path."""
    result = np.full((len(vectors), len(vectors)), np.nan)
    for space in {entry[0] for entry in vectors if entry}:
        members = {at: entry[1] for at, entry in enumerate(vectors) if entry and entry[0] == space}
        rows = unit(np.stack(list(members.values())))
        result[np.ix_(list(members), list(members))] = rows @ rows.T
    return result


def paired_differences(own: np.ndarray, effects: Sequence[np.ndarray]) -> np.ndarray:
    """The mean of `own` [N, K] less each direction's effects, code by code, with its corrected interval [D, K, 3]."""
    differences = (own.astype(np.float64) - other for other in effects)
    return np.stack([np.column_stack([each.mean(0), *mean_interval(each, own.shape[1])]) for each in differences])


def responses(effects: np.ndarray, counted: np.ndarray) -> dict[str, np.ndarray]:
    """From each code's effect on each direction's subject [D, N]: its share of the mean effect, and a ranking.

    Only the `counted` directions [D] enter the ranking: a share of next to nothing means nothing.
    """
    response = ratio(effects, effects.mean(1, keepdims=True))
    overall = response[counted if counted.any() else slice(None)].mean(0)
    return {"response": response, "overall": overall, "ranking": np.argsort(overall, kind="stable")}


class Reach(NamedTuple):
    """A direction's mean change from the centre, at each distance R along it, both ways averaged."""

    t: np.ndarray
    """[R], from 0."""
    change: np.ndarray
    """[R, K], in standard deviations."""
    distances: np.ndarray
    """[R, P]"""


def reach(scores: np.ndarray, distances: np.ndarray | None, t: np.ndarray, sd: np.ndarray) -> Reach:
    # Steps that were made elsewhere need not lie either side of 0.
    t, mean = (t - t[::-1]) / 2, ratio(scores.mean(0, dtype=np.float64), sd)
    far = np.zeros((len(t), 0)) if distances is None else distances.mean(0, dtype=np.float64)
    change, far = ((mean - mean[::-1]) / 2)[t > 0], ((far + far[::-1]) / 2)[t > 0]
    return Reach(np.r_[0, t[t > 0]], np.pad(change, [(1, 0), (0, 0)]), np.pad(far, [(1, 0), (0, 0)]))


def match(reaches: dict[int, Reach], subject: int, least: float) -> dict[str, Any] | None:
    """Compares directions, by position, where each has changed `subject` by the same amount.

    That is MATCHED_CHANGE, or less if one falls short: nothing is extrapolated. One that changes the subject by
    less than `least`, or would halve that amount for the others, is not compared.
    """
    signs = {
        at: np.sign(each.change[np.abs(each.change[:, subject]).argmax(), subject]) for at, each in reaches.items()
    }
    gains = {at: signs[at] * each.change[:, subject] for at, each in reaches.items()}
    needed = max(least, min(MATCHED_CHANGE, max(gain.max() for gain in gains.values())) / 2)
    able = [at for at in reaches if gains[at].max() >= needed]
    if len(able) < 2:
        return None
    amount = min(MATCHED_CHANGE, *(float(gains[at].max()) for at in able))
    rows = []
    for at in able:
        each, after = reaches[at], int(np.argmax(gains[at] >= amount))
        share = (amount - gains[at][after - 1]) / (gains[at][after] - gains[at][after - 1])
        t, change, distances = (part[after - 1] + share * (part[after] - part[after - 1]) for part in each)
        curve = {"change": gains[at], "side": _side(each.change, subject), "distances": each.distances.T}
        rows.append(
            {
                "direction": at,
                "t": float(signs[at] * t),
                "changes": (signs[at] * change).tolist(),
                "side": float(_side(change, subject)),
                "distances": distances.tolist(),
                "curve": {name: values.tolist() for name, values in curve.items()},
            }
        )
    return {"attribute": subject, "change": amount, "directions": rows, "too_weak": sorted(set(reaches) - set(able))}


def _side(change: np.ndarray, subject: int) -> np.ndarray:
    return np.linalg.norm(np.delete(change, subject, axis=-1), axis=-1)


def set_apart(starts: np.ndarray, chosen: np.ndarray, sd: np.ndarray) -> np.ndarray:
    """How much higher the `chosen` walks [N, bool] start than the rest, in standard deviations [K]."""
    return ratio(starts[chosen].mean(0, dtype=np.float64) - starts[~chosen].mean(0, dtype=np.float64), sd)
