"""Times every command and Python call on a usual study, and with ten times its walks, directions or attributes.

    python benchmarks/scale.py [--keep FOLDER]

The networks are tiny, so the times are those of everything but rendering.
"""

import json
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from timing import WALKATLAS, cost

import walkatlas
from walkatlas.bundle.tables import TABLES

HERE = Path(__file__).parent
EXAMPLE = HERE.parent / "site" / "generator.safetensors"


class Size(NamedTuple):
    walks: int = 200
    directions: int = 6
    attributes: int = 40


SIZES = {
    "Usual": Size(),
    "10× walks": Size(walks=2000),
    "10× directions": Size(directions=60),
    "10× attributes": Size(attributes=400),
}


def write_study(folder: Path, size: Size) -> None:
    folder.mkdir(parents=True)
    shutil.copy(HERE / "scale_models.py", folder / "models.py")
    names = json.dumps([f"A{at}" for at in range(size.attributes)])
    parts = [
        '[site]\nauthors = ["A group"]\n[generator]\npython = "models.py:generator"\nlatent_size = 64',
        f'[[scorers]]\npython = "models.py:scorer"\nargs = {{ attributes = {size.attributes} }}\nattributes = {names}',
        f"[walks]\ncount = {size.walks}",
    ]
    for at in range(size.directions):
        parts.append(f'[[directions]]\nname = "D{at}"\nmethod = "svm"\nattribute = "A{at % 30}"\nseed = {at}')
    (folder / "walkatlas.toml").write_text("\n".join(parts), "utf-8")


def commands(root: Path) -> Iterator[tuple[str, float]]:
    study, site, cache = root / "study", root / "study" / "public", ("--cache", root / "cache")
    for work, arguments in {
        "`init`": ("init", root / "new"),
        "`inspect`": ("inspect", study, *cache),
        "`build --dry-run`": ("build", study, "--dry-run", *cache),
        "`build`, cold": ("build", study, *cache),
        "`build`, nothing changed": ("build", study, *cache),
        "`figure`": ("figure", study, "index.html#page=code&walk=3", "--out", root / "figure.png", *cache),
        "`export`": ("export", site, "--out", root / "tables"),
        "`verify`": ("verify", site),
        "`upgrade`": ("upgrade", site),
        "`archive`, as a zip": ("archive", site, "--out", root / "site.zip"),
        "`archive`, as a page": ("archive", site, "--out", root / "site.html"),
        "`cache show`": ("cache", "show", *cache),
        "`cache prune`": ("cache", "prune", "--gigabytes", 1000, *cache),
    }.items():
        seconds, megabytes = cost(*WALKATLAS, *arguments)
        yield work, seconds
        if work == "`build`, cold":
            yield "its peak memory, GB", megabytes / 1000


def calls(root: Path) -> Iterator[tuple[str, float]]:
    import torch

    site = walkatlas.open_site(root / "study" / "public")
    readers = (site.scores, site.fits, site.effects, site.distances, site.projection, site.findings)
    given = {name: walkatlas.Walks(site.direction(name)["t"], site.scores(name)) for name in site.directions}
    starts, generator = site.starting_attributes(), walkatlas.load_generator(EXAMPLE)
    works: dict[str, Callable[[], object]] = {
        "`open_site`": lambda: walkatlas.open_site(site.folder),
        "Every array of every direction": lambda: [read(name) for read in readers for name in site.directions],
        "`table`, all of them": lambda: [site.table(name) for name in TABLES],
        "`set_apart`": lambda: site.set_apart(np.arange(50)),
        "`build_from_arrays`": lambda: walkatlas.build_from_arrays(
            root / "arrays", site.attributes, given, starts=starts
        ),
        "`load_generator`, on the example's": lambda: walkatlas.load_generator(EXAMPLE),
        "`generate`, an image a walk": lambda: generator.generate(torch.randn(len(starts), generator.z_dim)),
    }
    for work, call in works.items():
        start = time.perf_counter()
        call()
        yield work, time.perf_counter() - start


@click.command(help=__doc__)
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder in which to leave the studies and sites.")
def main(keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        roots = [(keep or Path(temporary)) / str(at) for at in range(len(SIZES))]
        for root, size in zip(roots, SIZES.values(), strict=True):
            write_study(root / "study", size)
        # Commands come first, because a process starts with its parent's peak memory.
        columns = [dict(commands(root)) for root in roots]
        list(calls(roots[0]))  # The first calls also import their libraries.
        for root, column in zip(roots, columns, strict=True):
            shutil.rmtree(root / "arrays", ignore_errors=True)
            column |= dict(calls(root))
    click.echo(f"| Seconds | {' | '.join(SIZES)} |\n|---{'|---' * len(SIZES)}|")
    for work in columns[0]:
        click.echo(f"| {work} | {' | '.join(f'{column[work]:.3g}' for column in columns)} |")


if __name__ == "__main__":
    main()
