"""`walkatlas inspect`: what a checkpoint, a direction file or a study's generator is."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from walkatlas.cache import Cache
from walkatlas.checkpoints import NotAGenerator, load_generator
from walkatlas.checkpoints.sources import local_file
from walkatlas.commands.contact_sheet import parse_seeds, write_sheet
from walkatlas.config.reading import NAME, load_config
from walkatlas.config.sections import GeneratorConfig
from walkatlas.devices import choose_device, exact_arithmetic
from walkatlas.directions.formats import DirectionFile, read_directions, repeats
from walkatlas.directions.saved import generator_identity, read_saved
from walkatlas.errors import WalkatlasError
from walkatlas.pipeline.loading import make_model, make_sampler
from walkatlas.render.codes import Sampler
from walkatlas.render.spaces import Model
from walkatlas.usercode import UserCode


def inspect(
    file: str,
    sheet: Path | None,
    seeds: str,
    classes: Sequence[str],
    truncation: float | None,
    cache: Path | None,
    device: str | None,
) -> str:
    """A description of `file`; with `sheet`, also writes the pictures of `seeds` there."""
    numbers, store = parse_seeds(seeds), Cache(cache)
    with exact_arithmetic(), UserCode() as code:
        path = local_file(file, store)
        if path.is_dir() or path.name == NAME:
            config = load_config(path if path.is_dir() else path.parent, GeneratorConfig)
            generator = config.generator.load(code, store)
            truncation = truncation or config.generator.truncation
            sampler = make_sampler(generator, config.generator.class_names, classes or config.walks.classes)
        elif path.is_file() and not sheet and read_saved(path):
            return _table(_directions(read_directions(path)))
        else:
            try:
                generator = load_generator(path)
            except NotAGenerator as refusal:
                try:
                    directions = read_directions(path)
                except WalkatlasError:
                    raise refusal from None
                if sheet:
                    raise WalkatlasError(f"{file} holds directions, and --sheet needs a generator.") from None
                return _table(_directions(directions))
            sampler = make_sampler(generator, None, classes)
        model = make_model(generator, truncation, None, choose_device(device))
        rows = _generator(model, sampler)
        if sheet:
            write_sheet(model, sampler, numbers, sheet, path.parent if path.name == NAME else path)
            rows["Contact sheet"] = f"{sheet}, at truncation {model.truncation:g}"
        return _table(rows)


def _table(rows: dict[str, str]) -> str:
    return "\n".join(f"{name:<15}{text}".replace("\n", "\n" + " " * 15) for name, text in rows.items() if text)


def _generator(model: Model, sampler: Sampler) -> dict[str, str]:
    generator = model.generator
    _, label, latent = model.batch(sampler.draw([0]))
    controls, carry, shapes = model.controls(latent, label), None, []
    for stop in range(1, len(generator.layers) + 1):
        carry = generator.advance(controls, carry, stop)
        assert carry.x is not None
        shapes.append(carry.x.shape[1:])
    spaces = [f"z ({generator.z_dim})"]
    spaces += [f"w ({generator.w_dim}, in {generator.num_ws} layers)"] if generator.num_ws else []
    spaces += [f"s ({sum(generator.style_sizes)})"] if generator.style_sizes else []
    width = max(map(len, generator.layers))
    layers = [
        (f"{row:>2}  " if generator.style_sizes else "")
        + f"{name:<{width}}  {' × '.join(map(str, shape))}"
        + ("  (pooled for the projection)" if name == generator.feature_layer else "")
        for row, (name, shape) in enumerate(zip(generator.layers, shapes, strict=True))
    ]
    colours, height, side = shapes[-1]
    return {
        "Generator": generator.architecture,
        "Format": generator.source_format,
        "Images": f"{side} × {height}, {'grey' if colours == 1 else 'RGB'}",
        "Classes": str(generator.classes or "none"),
        "Parameters": f"{sum(parameter.numel() for parameter in generator.parameters()):,}",
        "Identity": generator_identity(generator),
        "Spaces": ", ".join(spaces),
        "Layers": "\n".join(layers),
    }


def _directions(file: DirectionFile) -> dict[str, str]:
    array = file.array
    rows = array.reshape(-1, array.shape[-1])
    if len(rows) == 1:
        holds = "one direction"
    elif repeats(rows):
        holds = f"one direction, repeated for {len(rows)} layers"
    elif array.ndim == 2:
        holds = f'{len(rows)} directions (choose one with index), or one in W+ (space = "w+")'
    elif len(array) == 1:
        holds = f"one direction in W+, over {len(rows)} layers"
    else:
        holds = f"{len(array)} directions (choose one with index)"
    lengths = np.linalg.norm(rows, axis=1)
    return {
        "Directions": file.format,
        "Shape": " × ".join(map(str, array.shape)),
        "Holds": holds,
        "Row length": " to ".join(dict.fromkeys(f"{length:.3g}" for length in (lengths.min(), lengths.max()))),
        "Generator": file.generator or "",
        "Space": file.space or "not recorded: set space in the config",
        "Layers": f"{min(file.layers)} to {max(file.layers)}" if file.layers else "",
    }
