"""Loading what a config names: a file at a path or an address, or a generator from a checkpoint or a factory."""

from pathlib import Path
from typing import Any

import torch

from walkatlas.caching.store import Cache
from walkatlas.checkpoints.download import Download, fetch
from walkatlas.checkpoints.files import read
from walkatlas.checkpoints.formats import load_generator
from walkatlas.config.fields import is_remote
from walkatlas.config.generator import GeneratorSettings, TrainingOptions
from walkatlas.errors import WalkatlasError
from walkatlas.generators.base import Generator
from walkatlas.generators.custom import Custom
from walkatlas.user_python import UserPython


def downloaded(source: str, cache: Cache, sha256: str | None = None) -> Download:
    """The file at a URL, which is asked for once in a build. A download is kept only if it can be read."""
    if (source, sha256) not in cache.fetched:
        cache.fetched[source, sha256] = fetch(source, cache.downloads, sha256, check=read)
    return Download(*cache.fetched[source, sha256])


def local_file(source: str, cache: Cache, sha256: str | None = None) -> Path:
    """The file at a path or URL."""
    return downloaded(source, cache, sha256).path if is_remote(source) else Path(source)


def load_checkpoint(path: Path, options: dict[str, Any], cache: Cache) -> Generator:
    """As `load_generator`, but `training_state` may be an address."""
    if state := options.get("training_state"):
        options = options | {"training_state": local_file(state, cache)}
    return load_generator(path, **options)


def generator_of(settings: GeneratorSettings, python: UserPython, cache: Cache, device: torch.device) -> Generator:
    """A module of the user's is tried on the device, since it may run nowhere else."""
    if settings.python and settings.latent_size:
        module = python.network(settings.python, settings.args)
        if not isinstance(module, Generator):
            return Custom(
                module,
                settings.python.text,
                settings.latent_size,
                len(settings.class_names or ()),
                settings.range,
                device,
            )
        generator = module.eval().requires_grad_(False).float().cpu()
    else:
        assert settings.checkpoint is not None
        options = settings.model_dump(include=set(TrainingOptions.model_fields))
        generator = load_checkpoint(local_file(settings.checkpoint, cache, settings.sha256), options, cache)
    if settings.class_names and len(settings.class_names) != generator.classes:
        raise WalkatlasError(
            f"generator.class_names has {len(settings.class_names)} names, but the generator has "
            f"{generator.classes} classes. Give one name for each."
        )
    return generator
