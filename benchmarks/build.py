"""Times a whole cold build against a plain script on NVlabs' code, scikit-learn, UMAP and Pillow.

    python benchmarks/build.py --stylegan3 PATH [--device cuda]

PATH is a checkout of NVlabs/stylegan3. The study is a 256 px StyleGAN2 and a ResNet-50, with random weights. Each
side runs as a new process, with its imports. On CUDA the script uses NVlabs' kernels and half precision, and the
share of the time that the GPU is busy while walkatlas renders is sampled with nvidia-smi.
"""

import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import click
import numpy as np
import torch
from resnet import ATTRIBUTES
from synthesis import CASES, CHECKOUT, seconds_each
from timing import WALKATLAS, cost

import walkatlas

HERE = Path(__file__).parent
STUDY = """
[generator]
checkpoint = "generator.pkl"
[[scorers]]
python = '{scorer}:resnet50'
attributes = {names}
size = 224
[walks]
count = {count}
population = {population}
[baseline]
directions = 0
[compass]
pool = 0
"""


@torch.no_grad()
def save_generator(folder: Path, device: str) -> int:
    """Returns the batch size at which NVlabs' code is fastest."""
    torch.manual_seed(0)
    network, render = CASES["stylegan2-256"][1]()
    for name, parameter in network.eval().requires_grad_(False).named_parameters():
        # Random weights would drive most pixels past black or white.
        parameter.mul_(0.15 if name.endswith("torgb.weight") else 1)
    (folder / "generator.pkl").write_bytes(pickle.dumps(network))
    network.to(device)
    z = torch.randn(64, 512, device=device)
    sizes = (1, 2, 4) if device == "cpu" else (16, 32, 64)
    return min(sizes, key=lambda size: min(seconds_each(render, z[:size], time.perf_counter) for _ in range(3)))


@contextmanager
def busy_share() -> Iterator[None]:
    """Prints the GPU's mean use between the first and last moments at which it was over half busy."""
    query = ["nvidia-smi", "--id=0", "--query-gpu=utilization.gpu", "--format=csv,noheader,nounits", "--loop-ms=100"]
    with tempfile.TemporaryFile() as log, subprocess.Popen(query, stdout=log) as sampler:
        try:
            yield
        finally:
            sampler.terminate()
        log.seek(0)
        use = np.array(log.read().split(), float)
    busy = np.flatnonzero(use > 50)
    click.echo(f"GPU busy {use[busy[0] : busy[-1] + 1].mean() if len(busy) else use.mean():.0f}% of the render stage")


@click.command(help=__doc__)
@click.option("--stylegan3", type=CHECKOUT, required=True)
@click.option("--device", type=click.Choice(["cpu", "cuda"]), default="cpu")
@click.option("--count", type=int, help="Walks. Default: 32; on CUDA 1,000.")
@click.option("--population", type=int, help="Default: 300; on CUDA 4,000.")
@click.option("--directions", type=int, help="Default: 2; on CUDA 5.")
def main(stylegan3: str, device: str, **given: int | None) -> None:
    defaults = {"count": (32, 1000), "population": (300, 4000), "directions": (2, 5)}
    count, population, directions = (given[name] or values[device == "cuda"] for name, values in defaults.items())
    sys.path.append(stylegan3)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        batch, names = save_generator(folder, device), [f"A{at}" for at in range(ATTRIBUTES)]
        entries = (
            f'[[directions]]\nname = "{name}"\nmethod = "svm"\nattribute = "{name}"\n' for name in names[:directions]
        )
        study = STUDY.format(scorer=HERE / "resnet.py", names=names, count=count, population=population)
        (folder / "walkatlas.toml").write_text(study + "".join(entries))
        theirs = cost(
            sys.executable, HERE / "plain_build.py", stylegan3, folder, device, batch, count, population, directions
        )
        with busy_share() if device == "cuda" else nullcontext():
            ours = cost(*WALKATLAS, "build", folder, "--cache", folder / "cache", "--device", device)
        site, plain = walkatlas.open_site(folder / "public"), np.load(folder / "plain.npz")
        difference = max(np.abs(site.fits(names[at]).effect - plain[f"effects {at}"]).max() for at in range(directions))
    click.echo(f"{population + count * (1 + 7 * directions):,} frames on {device}; precision {site.index['precision']}")
    click.echo(f"Script (batch {batch}): {theirs.seconds:.1f} s, {theirs.megabytes:,.0f} MB")
    click.echo(f"walkatlas: {ours.seconds:.1f} s, {ours.megabytes:,.0f} MB")
    click.echo(f"{theirs.seconds / ours.seconds:.2f}× as fast; the effects differ by at most {difference:.1e}")


if __name__ == "__main__":
    main()
