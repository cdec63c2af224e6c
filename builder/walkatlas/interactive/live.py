"""The live generator in a site: the exported model and the runtime that runs it."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import resources

import numpy as np
import torch

from walkatlas import records
from walkatlas.bundle.storage import Store, write_column
from walkatlas.caching.store import Arrays
from walkatlas.directions.base import Context
from walkatlas.generators.base import Generator
from walkatlas.interactive.export import export, weight_bytes
from walkatlas.interactive.mixer import Mixer
from walkatlas.render.networks import Networks
from walkatlas.render.spaces import Space

RUNTIME = resources.files("walkatlas.static") / "runtime"
PROGRAMS = {"worker": "worker.js.gz", "wasm": "onnxruntime.wasm.gz"}
PROBES = 3


def mixer_of(context: Context, spaces: Sequence[Space]) -> Mixer:
    return Mixer(context.model, spaces, context.plan.given is not None and context.plan.given.in_w)


def exported(networks: Networks, mixer: Mixer) -> np.ndarray:
    """The ONNX file's bytes."""

    def compute() -> Arrays:
        networks.renderer.reporter.say("Exporting the generator for the page.")
        probe = networks.sampler.draw(range(PROBES))
        if "z" not in mixer.parts:
            probe = replace(probe, latents=mixer.model.space("w").points(probe))
        return {"model": np.frombuffer(export(mixer, probe), np.uint8)}

    return networks.renderer.cache.remember(("onnx", mixer.model.key, mixer.parts, torch.__version__), compute)["model"]


def live_record(store: Store, networks: Networks, mixer: Mixer) -> records.Live:
    programs = {key: np.frombuffer((RUNTIME / name).read_bytes(), np.uint8) for key, name in PROGRAMS.items()}
    store.write("assets/onnxruntime-license.txt", (RUNTIME / "LICENSE.txt").read_bytes())
    return {
        "size": mixer.z_dim,
        "parts": {name: part._asdict() for name, part in mixer.parts.items()},
        "worker": write_column(store, programs["worker"], "uint8"),
        "wasm": write_column(store, programs["wasm"], "uint8"),
        "model": write_column(store, exported(networks, mixer), "uint8"),
    }


def live_bytes(generator: Generator) -> int:
    return weight_bytes(generator) + sum(len((RUNTIME / name).read_bytes()) for name in PROGRAMS.values())
