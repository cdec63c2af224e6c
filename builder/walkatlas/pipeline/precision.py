"""Half precision, for the networks where a trial shows that it leaves the effects as they are."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch

from walkatlas.analysis.fits import fit, ratio, spread
from walkatlas.cache import digest
from walkatlas.devices import device_name
from walkatlas.directions.random import STREAM, draw
from walkatlas.errors import WalkatlasError
from walkatlas.render.edits import Straight
from walkatlas.render.frames import Frames
from walkatlas.render.measures import Measure
from walkatlas.schema import RESERVED_SEEDS
from walkatlas.study.panel import scores
from walkatlas.study.study import Study
from walkatlas.values import contents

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


def choose_precision(study: Study, setting: str) -> dict[str, Any]:
    """Lowers the study's precision as far as is safe, and returns what the site records of it."""
    device = study.model.device
    record: dict[str, Any] = {"generator": "float32", "scorers": "float32", "moved": None}
    if setting == "float32" or (setting == "auto" and device.type not in HALF_BY_DEFAULT):
        return record
    dtype = torch.bfloat16 if device.type == "cpu" else torch.float16
    # Prompts and `outputs` decide how rows are read as scores, and are in no measure's key.
    members = [(member.measure.key, contents(dict(member.settings))) for member in study.panel.scoring]
    key = (
        "precision",
        study.renderer.key,
        members,
        study.sampler.classes,
        study.walks.t(),
        device_name(device),
        setting,
    )
    found = study.cache.remember_record(key, lambda: _trial(study, dtype, strict=setting == "auto"))
    name = str(dtype).removeprefix("torch.")
    if not found["parts"]:
        study.renderer.reporter.say(f"Precision: float32, since {name} {found['fault']}")
        return record
    study.renderer.reporter.say(
        f"Precision: {name} for the {' and '.join(found['parts'])}; effects moved by {found['moved']:.4f} at most"
    )
    if "generator" in found["parts"]:
        study.renderer.model = replace(study.model, half=dtype)
        study.renderer.key = digest(study.renderer.key, name)
    if "scorers" in found["parts"]:
        for member in study.panel.scoring:
            member.measure = _halved(member.measure, dtype)
    return record | dict.fromkeys(found["parts"], name) | {"moved": found["moved"]}


def _halved(measure: Measure, dtype: torch.dtype) -> Measure:
    def take(images: torch.Tensor, pooled: torch.Tensor) -> torch.Tensor:
        with torch.autocast(images.device.type, dtype):
            return measure.take(images, pooled)

    return replace(measure, key=digest(measure.key, str(dtype)), take=take)


def _trial(study: Study, dtype: torch.dtype, strict: bool) -> dict[str, Any]:
    """The first of CHOICES that is within the tolerance on walks along a random direction.

    If `strict`, its scores must also agree with those of frames that are rendered one at a time.
    """
    space, t, members = study.model.space(), study.walks.t(), study.panel.scoring
    codes, vector = study.sampler.draw(RESERVED_SEEDS + np.arange(TRIAL_CODES)), draw(space, STREAM + 2, 0)
    edit = Straight(space, vector, float((study.locate(space, codes) @ vector[0]).std()), None)
    codes = codes[:TRIAL_WALKS]

    def walked(parts: tuple[str, ...], frames: Frames = study.renderer.frames) -> np.ndarray:
        model = replace(study.model, half=dtype if "generator" in parts else None)
        measures = [_halved(m.measure, dtype) if "scorers" in parts else m.measure for m in members]
        taken = frames.measure(model.space(), model.batch(codes), edit.walk(codes, t), measures, lambda _: None)
        rows = [{"rows": taken[measure.key].cpu().numpy()} for measure in measures]
        return scores(members, dict(zip((member.measure.product for member in members), rows, strict=True)))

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
        if not strict or ratio(np.abs(walked(parts, Frames(1)) - halved), sd).max() < AGREEMENT:
            return {"parts": parts, "moved": moved}
        fault = 'made scores depend on the batch size. precision = "half" allows that'
    return {"parts": (), "fault": fault}
