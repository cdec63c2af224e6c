"""The live generator in a site: the exported model and the runtime that runs it."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import resources

import numpy as np
import torch

from walkatlas.cache import Arrays
from walkatlas.create.export import export, weight_bytes
from walkatlas.create.mixer import Mixer
from walkatlas.publish.output import Output
from walkatlas.publish.records import Record, write_column
from walkatlas.render.spaces import Space
from walkatlas.study.study import Study

RUNTIME = resources.files("walkatlas.static") / "runtime"
PROGRAMS = {"worker": "worker.js.gz", "wasm": "onnxruntime.wasm.gz"}
LICENCE = "LICENSE.txt"
PROBES = 3


def mixer_of(study: Study, spaces: Sequence[Space]) -> Mixer:
    if study.given is not None:
        return Mixer(study.model, spaces, study.given.in_w)
    # Photos that will be walked are inverted later, into W where there is one.
    return Mixer(
        study.model, spaces, bool(study.photos and study.photos.settings.walk and study.model.generator.num_ws)
    )


def exported(study: Study, mixer: Mixer) -> np.ndarray:
    """The ONNX file's bytes."""

    def compute() -> Arrays:
        study.renderer.reporter.say("Exporting the generator for the page.")
        probe = study.sampler.draw(range(PROBES))
        if "z" not in mixer.parts:
            probe = replace(probe, latents=study.locate(study.model.space("w"), probe))
        return {"model": np.frombuffer(export(mixer, probe), np.uint8)}

    return study.cache.remember(("onnx", study.renderer.key, mixer.parts, torch.__version__), compute)["model"]


def live_record(output: Output, study: Study, mixer: Mixer) -> Record:
    programs = {key: np.frombuffer((RUNTIME / name).read_bytes(), np.uint8) for key, name in PROGRAMS.items()}
    output.write("assets/onnxruntime-license.txt", (RUNTIME / LICENCE).read_bytes())
    files = programs | {"model": exported(study, mixer)}
    parts = {name: part._asdict() for name, part in mixer.parts.items()}
    return {"size": mixer.z_dim, "parts": parts} | {
        key: write_column(output, content, "uint8") for key, content in files.items()
    }


def live_bytes(study: Study) -> int:
    return weight_bytes(study.model.generator) + sum(len((RUNTIME / name).read_bytes()) for name in PROGRAMS.values())
