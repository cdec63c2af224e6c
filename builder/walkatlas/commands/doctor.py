"""`walkatlas doctor`: a study's networks on a device, checked against the CPU and timed."""

import time
from collections.abc import Callable, Mapping
from importlib import resources
from typing import Any, NamedTuple

import numpy as np
import torch
from rich.filesize import decimal
from torch import Tensor

from walkatlas.analysis.fits import ratio
from walkatlas.bundle.versions import versions
from walkatlas.config.reading import read_config
from walkatlas.config.study import StudyConfig
from walkatlas.devices import device_name
from walkatlas.devices.memory import PeakMemory
from walkatlas.errors import WalkatlasError, some
from walkatlas.files import PathLike
from walkatlas.render.networks import Networks
from walkatlas.scorers.scorer_set import Scorer
from walkatlas.study.loading import Loaded, Loader, open_workspace

CODES = 8
SECONDS = 1.0
EXACT, LOWERED = 0.01, 0.25
"""The error allowed in float32 and in any other precision, as a share of the outputs' spread over the codes. Rounding
gives far less, and a wrong kernel far more."""
HEADINGS = ("Network", "Precision", "Batch", "Frames/s", "Peak memory", "Error against the CPU")


class Part(NamedTuple):
    """One network, ready to run on any rows of the same few inputs."""

    name: str
    precision: str
    batch: int
    run: Callable[[np.ndarray], Tensor]

    def outputs(self) -> np.ndarray:
        batches = np.split(np.arange(CODES), range(self.batch, CODES, self.batch))
        return np.concatenate([self.run(rows).float().flatten(1).cpu().numpy() for rows in batches])

    def speed_and_memory(self) -> tuple[float, int]:
        rows = np.arange(self.batch) % CODES
        with PeakMemory() as memory:  # This first batch also chooses the kernels.
            self.run(rows).sum().item()
        start, done = time.perf_counter(), 0
        while not done or time.perf_counter() - start < SECONDS:
            self.run(rows).sum().item()
            done += len(rows)
        return done / (time.perf_counter() - start), memory.peak


def _parts(networks: Networks) -> list[Part]:
    model, codes = networks.model, networks.sampler.draw(range(CODES))
    # In float32, so that the generator's rounding is not blamed on a scorer.
    exact = networks.in_precision().model
    images = torch.cat([exact.images(codes[at : at + 1]) for at in range(CODES)]).float().clamp(-1, 1)

    def scoring(scorer: Scorer) -> Part:
        return Part(scorer.name, scorer.precision, scorer.batch_size, lambda rows: scorer.rows(images[rows.tolist()]))

    generator = Part(
        model.generator.architecture, model.precision, model.batch_size, lambda rows: model.images(codes[rows])
    )
    return [generator, *map(scoring, networks.scorers.all)]


def doctor(
    dir: PathLike | Mapping[str, Any] | None = None, *, device: str | None = None, cache: PathLike | None = None
) -> str:
    """A report on the networks of the study in `dir`, by default the example. Raises if the device is wrong."""
    config = read_config(str(resources.files("walkatlas.example")) if dir is None else dir, StudyConfig)[1]
    workspace = open_workspace(cache, device, None, quiet=True)

    def measured(loaded: Loaded) -> list[tuple[Part, np.ndarray, float, int]]:
        return [(part, part.outputs(), *part.speed_and_memory()) for part in _parts(loaded.context.networks)]

    found, expected, fault = Loader(config, workspace).run(measured), None, None
    try:
        on_cpu = Loader(config.model_copy(update={"precision": "float32"}), open_workspace(cache, "cpu", 1, quiet=True))
        expected = on_cpu.run(lambda loaded: [part.outputs() for part in _parts(loaded.context.networks)])
    except WalkatlasError as error:
        fault = f"Nothing was compared, since the study does not run on the CPU: {error}"

    rows, wrong = [HEADINGS], []
    for at, (part, output, rate, peak) in enumerate(found):
        gap = "not compared"
        if expected is not None:
            share = float(ratio(np.sqrt(np.square(output - expected[at]).mean()), np.sqrt(expected[at].var(0).mean())))
            gap = f"{share:.1e} of the spread"
            if not share <= (EXACT if part.precision == "float32" else LOWERED):
                wrong.append(part.name)
        rows.append((part.name, part.precision, str(part.batch), f"{rate:,.1f}", decimal(peak), gap))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    system = versions("torch", "transformers") | {
        "CUDA": torch.version.cuda or "none",
        "threads": str(torch.get_num_threads()),
    }
    lines = [
        f"Device: {device_name(workspace.device)} ({workspace.device})",
        ", ".join(f"{name} {version}" for name, version in system.items()),
        "",
        *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows),
        "",
    ]
    if wrong:
        raise WalkatlasError(
            "\n".join([f"The device disagrees with the CPU on {some(wrong)}. Build with --device cpu.", *lines])
        )
    return "\n".join([*lines, fault or "The device agrees with the CPU."])
