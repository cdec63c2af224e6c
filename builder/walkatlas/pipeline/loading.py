"""From a config to a study: loading the models, and checking all that can be checked before long work."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from walkatlas.attributes import fold
from walkatlas.cache import Cache
from walkatlas.config.sections import Config
from walkatlas.devices import batch_size, process_rank
from walkatlas.editions import Edition
from walkatlas.errors import WalkatlasError, concerning, suggest
from walkatlas.fingerprint import identify, probe
from walkatlas.generators.base import Generator
from walkatlas.inversion.bench import Bench, within
from walkatlas.inversion.loss import Loss
from walkatlas.photos.album import Framing
from walkatlas.pipeline.precision import choose_precision
from walkatlas.progress import Reporter
from walkatlas.render.chunks import Renderer
from walkatlas.render.codes import Sampler
from walkatlas.render.frames import Frames
from walkatlas.render.measures import Measure
from walkatlas.render.spaces import Model
from walkatlas.render.sprites import Layout
from walkatlas.schema import RESERVED_SEEDS
from walkatlas.study.panel import Panel
from walkatlas.study.photos import Photos
from walkatlas.study.spot_check import SpotCheck, sketch
from walkatlas.study.study import Study
from walkatlas.usercode import UserCode
from walkatlas.values import contents

PROBE_SEEDS = (2**32 - 2, 2**32 - 1)


def make_sampler(generator: Generator, names: list[str] | None, chosen: Sequence[int | str] | None) -> Sampler:
    """`names` are those of all the generator's classes, and `chosen` the ones to use."""
    names = names or [f"class {number}" for number in range(generator.classes)]
    if chosen and not generator.classes:
        raise WalkatlasError("Classes were chosen, but the generator has none. Leave them out.")
    by_name = {str(at): at for at in range(len(names))} | {fold(name): at for at, name in enumerate(names)}
    numbers = [by_name.get(fold(name), -1) if isinstance(name, str) else name for name in chosen or range(len(names))]
    for name, number in zip(chosen or (), numbers, strict=False):
        if not 0 <= number < len(names):
            hint = suggest(name, names) if isinstance(name, str) else f"They run from 0 to {len(names) - 1}."
            raise WalkatlasError(f'The generator has no class "{name}". {hint}')
    return Sampler(generator, list(dict.fromkeys(numbers)), names)


def make_model(
    generator: Generator, truncation: float | None, feature_layer: str | None, device: torch.device
) -> Model:
    layer = feature_layer or generator.feature_layer
    if layer not in generator.layers:
        raise WalkatlasError(
            f'generator.feature_layer: there is no layer "{layer}" to pool. {suggest(layer, generator.layers)}'
        )
    truncation = truncation or (0.7 if generator.num_ws else 1.0)
    return Model(generator.to(device), truncation, generator.layers.index(layer), device)


def _load_photos(config: Config, renderer: Renderer, sampler: Sampler, shape: Sequence[int]) -> Photos:
    """`renderer` has no truncation, and `shape` is that of an image, [C, H, W]."""
    settings = config.photos
    assert settings is not None
    if len(sampler.classes) > 1 and (settings.walk or not sampler.generator.num_ws):
        raise WalkatlasError("The generator needs a class for the photos. Name exactly one in walks.classes.")
    framing = Framing(shape[0], shape[1], shape[2], settings.fit)
    loss = Loss(settings.model, within(framing, settings.loss_size)).to(renderer.model.device)
    return Photos(settings, config.inversions, config.dimensions, Bench(renderer, sampler, framing, loss))


def load_study(
    config: Config, code: UserCode, cache: Cache, reporter: Reporter, device: torch.device, batch: int | None
) -> Study:
    settings, walks, pictures = config.generator, config.walks.model_copy(), config.pictures
    generator = settings.load(code, cache)
    parts = (contents(generator), settings.python and code.sources(settings.python, settings.args))
    model = make_model(generator, settings.truncation, settings.feature_layer, device)
    sampler = make_sampler(generator, settings.class_names, walks.classes)
    given = sampler.read(walks.codes, walks.codes_space, walks.codes_key) if walks.codes and walks.codes_space else None
    if given is not None and "count" not in walks.model_fields_set:
        walks.count = len(given)
        with concerning("walks.codes"):
            config.check_size(walks.count)
    if given is not None and walks.count > len(given):
        raise WalkatlasError(
            f"walks.count is {walks.count}, but walks.codes holds only {len(given)} codes. Lower it, or leave it out."
        )
    if given is None and walks.seed + walks.count > RESERVED_SEEDS:
        raise WalkatlasError(f"walks.seed is too high: seeds from {RESERVED_SEEDS} up are kept for the population.")

    # With classes of its own, so that a study's choice of classes does not change the generator's key.
    probed = Sampler(generator, range(generator.classes)).draw(np.array(PROBE_SEEDS))
    with reporter.waiting("Trying the generator. The first time after installing, its kernels are compiled."):
        images = probe(lambda rows: model.images(probed[rows]), "The generator")
    edition = Edition(cache, parts, code) if settings.python else None
    identity = (parts, edition and edition.name)
    key = identify(cache, (identity, model.truncation), images)
    frame = (images.shape[2], images.shape[3])
    reporter.say(f"Generator: {generator.architecture}, {frame[1]}×{frame[0]} px, on {device}")
    for name in filter(None, (scorer.model_name() for scorer in config.scorers)):
        reporter.say(f"Scorer: {name}" + ", downloaded if this is its first use" * ("/" in name))
    panel = Panel(config.scorers, config.attributes, code, cache, images.float().clamp(-1, 1), key)
    networks = [(edition, Measure("The generator", key, sketch)), *((m.edition, m.measure) for m in panel.members)]
    spots = SpotCheck(model, [(each, measure) for each, measure in networks if each], frame)
    code.reads.on_new = spots.add_files
    rank, ranks = process_rank()
    side = max(member.scorer.side for member in panel.members)
    frames = Frames(batch or min(batch_size(device, *frame), batch_size(device, side or 1, side or 1)))
    renderer = Renderer(model, key, frames, cache, reporter, rank, ranks, overlap=device.type != "cpu")
    pictured = walks.count if pictures.walks is None else min(pictures.walks, walks.count)
    layout = Layout.plan(pictured, walks.steps, pictures.steps or walks.steps, frame, pictures.size, pictures.quality)
    study = Study(walks, config.filters, renderer, panel, sampler, code, given, frame, layout, spots)
    if config.photos:
        plain = replace(model, truncation=1.0)
        plain_key = identify(cache, (identity, plain.truncation), plain.images(probed))
        study.photos = _load_photos(config, replace(renderer, model=plain, key=plain_key), sampler, images.shape[1:])
    study.precision = choose_precision(study, config.precision)
    return study
