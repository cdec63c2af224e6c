"""The overview record: all the directions together, and what chance looks like."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from walkatlas.analysis.comparison import RESISTS, cosines, paired_difference, responses
from walkatlas.analysis.intervals import ScaleError
from walkatlas.analysis.summaries import Thresholds, unit
from walkatlas.publish.output import Output
from walkatlas.publish.records import Record, write_column, write_record

MATRICES = ("effect", "low", "high", "r2", "rising", "falling", "salient", "side_effect")
BIAS = ("correlation", "expected", "added", "added_low", "added_high")


@dataclass
class Kept:
    """What is held of each direction until all have been walked."""

    entry: Record
    attributes: Record
    effects: np.ndarray
    """[N, K]"""
    error: ScaleError
    matched: Record | None
    vector: tuple[str, np.ndarray] | None
    group: str | None
    sample: Record | None
    rules: list[Record]


def write_overview(
    output: Output, kept: Sequence[Kept], baseline: Record | None, cuts: np.ndarray, thresholds: Thresholds
) -> str:
    matrices = {name: np.array([each.attributes[name] for each in kept], float) for name in (*MATRICES, *BIAS)}
    subjects = [each.entry["subject"] or 0 for each in kept]
    on_subject = np.stack([each.effects[:, at] for each, at in zip(kept, subjects, strict=True)])
    counted = matrices["salient"][np.arange(len(kept)), subjects] != 0
    codes = responses(on_subject, counted)
    arrays = matrices | {
        "cosines": cosines([each.vector for each in kept]),
        "similarity": unit(matrices["effect"]) @ unit(matrices["effect"]).T,
        "subject_effect": on_subject,
        "response": codes["response"],
        "overall_response": codes["overall"],
        "thirds": cuts,
    }
    columns = {name: write_column(output, array) for name, array in arrays.items()}
    rules = [rule | {"direction": at} for at, each in enumerate(kept) for rule in each.rules]
    bent = np.array([each.attributes["shape"] for each in kept]) != "straight"
    reached = (matrices["salient"] != 0) | (matrices["side_effect"] != 0) | bent
    record = {
        "columns": columns | {"ranking": write_column(output, codes["ranking"], "uint32")},
        "counted": counted.tolist(),
        "resists": RESISTS,
        "unreached": np.flatnonzero(~reached.any(0)).tolist(),
        "samples": [each.sample for each in kept],
        "differences": [write_column(output, _differences(each, kept)) for each in kept],
        "matched": _matched(kept, thresholds),
        "groups": _groups(kept, matrices["effect"]),
        "side_effects": _side_effects(kept),
        "rules": sorted(rules, key=lambda rule: -rule["weight"]),
        "bent": [
            {"direction": at, "attribute": attribute, "shape": shape}
            for at, each in enumerate(kept)
            for attribute, shape in enumerate(each.attributes["shape"])
            if shape != "straight"
        ],
        "baseline": baseline,
    }
    return write_record(output, record)


def _differences(own: Kept, kept: Sequence[Kept]) -> np.ndarray:
    """NaN where the units of t differ: an effect per σ less one per code unit means nothing."""
    found = np.stack([paired_difference(own.effects, each.effects, (own.error, each.error)) for each in kept])
    found[[each.entry["unit"] != own.entry["unit"] for each in kept]] = np.nan
    return found


def _matched(kept: Sequence[Kept], thresholds: Thresholds) -> list[Record]:
    by_subject: dict[int, Record] = {}
    for at, each in enumerate(kept):
        if (subject := each.entry["subject"]) is not None:
            empty = {"attribute": subject, "change": thresholds.change, "directions": [], "too_weak": []}
            group = by_subject.setdefault(subject, empty)
            if each.matched is None:
                group["too_weak"].append(at)
            else:
                group["directions"].append({"direction": at} | each.matched)
    return list(by_subject.values())


def _groups(kept: Sequence[Kept], effects: np.ndarray) -> list[Record]:
    members = defaultdict(list)
    for at, each in enumerate(kept):
        members[each.group].append(at)
    return [
        {
            "name": name,
            "directions": rows,
            "effect": effects[rows].mean(0).tolist(),
            "sd": effects[rows].std(0, ddof=1).tolist(),
        }
        for name, rows in members.items()
        if name is not None and len(rows) > 1
    ]


def _side_effects(kept: Sequence[Kept]) -> list[Record]:
    """Largest first, with those that the author expects after the rest."""
    found = [
        (attribute in each.entry["companions"], -abs(each.attributes["effect"][attribute]), at, attribute)
        for at, each in enumerate(kept)
        for attribute, side_effect in enumerate(each.attributes["side_effect"])
        if side_effect
    ]
    return [
        {"direction": at, "attribute": attribute, "declared": declared} for declared, _, at, attribute in sorted(found)
    ]
