"""Half precision, for the networks where a trial shows that it leaves the effects as they are."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from walkatlas.analysis.fits import fit, ratio, spread
from walkatlas.caching.values import contents
from walkatlas.config.fields import RESERVED_SEEDS
from walkatlas.devices import device_name
from walkatlas.errors import WalkatlasError
from walkatlas.render.edits import Straight
from walkatlas.render.frames import Batches
from walkatlas.render.measures import scorer_rows, scores_in
from walkatlas.render.networks import Networks

TOLERANCE = 0.01
"""No effect of any trial walk may move this far."""
AGREEMENT = 1e-4
"""In standard deviations. Unless the author asks for half precision, no score may move this far with the batch size."""
HALF_BY_DEFAULT = ("cuda",)
"""A CPU stays exact unless asked: its float32 path is the tuned one."""
TRIAL_WALKS = 24
TRIAL_CODES = 256
CHOICES = [("generator", "scorers"), ("generator",), ("scorers",)]
"""What to run in half precision, fastest first."""


def type_name(dtype: torch.dtype | None) -> str:
    return str(dtype or torch.float32).removeprefix("torch.")


def choose_precision(networks: Networks, t: np.ndarray, setting: str) -> Networks:
    """The networks in the lowest precision that is safe for walks over the steps `t`."""
    device, reporter = networks.model.device, networks.renderer.reporter
    if setting == "float32" or (setting == "auto" and device.type not in HALF_BY_DEFAULT):
        return networks
    dtype = torch.bfloat16 if device.type == "cpu" else torch.float16
    # Prompts and `outputs` decide how rows are read as scores, and are in no scorer's key.
    scorers = [(scorer.key, contents(dict(scorer.settings))) for scorer in networks.scorers.of_attributes]
    key = ("precision", networks.model.key, scorers, networks.sampler.classes, t, device_name(device), setting)
    found = networks.renderer.cache.remember_record(key, lambda: _trial(networks, t, dtype, strict=setting == "auto"))
    if not found["parts"]:
        reporter.say(f"Precision: float32, since {type_name(dtype)} {found['fault']}")
        return networks
    parts = " and ".join(found["parts"])
    reporter.say(f"Precision: {type_name(dtype)} for the {parts}; effects moved by {found['moved']:.4f} at most")
    return replace(_halved(networks, found["parts"], dtype), moved=found["moved"])


def _halved(networks: Networks, parts: Sequence[str], dtype: torch.dtype) -> Networks:
    return networks.in_precision(dtype if "generator" in parts else None, dtype if "scorers" in parts else None)


def _trial(networks: Networks, t: np.ndarray, dtype: torch.dtype, strict: bool) -> dict[str, Any]:
    """The first of CHOICES that is within the tolerance on walks along a random direction.

    If `strict`, its scores must also agree with those of frames that are rendered one at a time.
    """
    space, codes = networks.model.space(), networks.sampler.draw(RESERVED_SEEDS + np.arange(TRIAL_CODES))
    vector = space.random_vector("trial", 0)
    stride = float((space.points(codes) @ vector[0]).std())

    def walked(parts: Sequence[str], batches: Batches = networks.renderer.batches) -> np.ndarray:
        tried = _halved(networks, parts, dtype)
        edit = Straight(tried.model.space(), vector, stride, None)
        scorers = tried.scorers.of_attributes
        taken = batches.measure(edit, codes[:TRIAL_WALKS], t, list(map(scorer_rows, scorers)))
        return scores_in({key: {"rows": rows.cpu().numpy()} for key, rows in taken.items()}, scorers)

    exact = walked(())
    sd = spread(exact.reshape(-1, exact.shape[2]))
    fault = f"moved effects by {TOLERANCE} or more"
    for parts in CHOICES:
        try:
            halved = walked(parts)
        except (WalkatlasError, RuntimeError):
            continue  # A network that works in float32 has an operation with no half-precision form.
        if not np.isfinite(halved).all():
            continue
        if (moved := float(np.abs(fit(halved, t, sd).effect - fit(exact, t, sd).effect).max())) >= TOLERANCE:
            continue
        if not strict or ratio(np.abs(walked(parts, Batches(space.model.device, 1)) - halved), sd).max() < AGREEMENT:
            return {"parts": parts, "moved": moved}
        fault = 'made scores depend on the batch size. precision = "half" allows that'
    return {"parts": (), "fault": fault}
