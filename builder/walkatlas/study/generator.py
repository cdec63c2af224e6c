"""The config's `[generator]` section."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints, model_validator

from walkatlas.cache import Cache
from walkatlas.checkpoints import load_generator
from walkatlas.checkpoints.download import is_remote
from walkatlas.checkpoints.options import TrainingOptions
from walkatlas.checkpoints.sources import Source, local_file
from walkatlas.errors import WalkatlasError
from walkatlas.generators.base import Generator
from walkatlas.generators.custom import Custom
from walkatlas.schema import Names, Section
from walkatlas.usercode import Python, UserCode

MOST_LATENT_SIZE = 65536


def load_checkpoint(path: Path, options: dict[str, Any], cache: Cache) -> Generator:
    """As `load_generator`, but `training_state` may be an address."""
    if state := options.get("training_state"):
        options = options | {"training_state": local_file(state, cache)}
    return load_generator(path, **options)


class _Origin(Section):
    checkpoint: Source | None = None
    """A path, a URL, or `hf://owner/repo/file`. The format is told from the content."""
    sha256: Annotated[str, StringConstraints(pattern=r"^[0-9a-fA-F]{64}$", to_lower=True)] | None = None
    """The checksum that a downloaded checkpoint must have."""
    python: Python | None = None
    """In place of a checkpoint, a factory for any torch module from codes to images."""
    args: dict[str, Any] = Field(default_factory=dict)
    """Keyword arguments for the factory."""
    latent_size: int | None = Field(None, ge=1, le=MOST_LATENT_SIZE)
    """The size of the module's codes. Required with `python`."""
    range: tuple[float, float] | None = None
    """The module's values for black and white, if they are not -1 and 1."""
    class_names: Names | None = None
    """The name of each class label, in order. With `python`, it also makes the module take labels."""
    feature_layer: str | None = Field(None, coerce_numbers_to_str=True)
    """The layer to pool for the projection. Default: an early convolution, else the pixels."""
    truncation: float | None = Field(None, gt=0, le=2)
    """Default: 0.7 where there is a W space, else 1."""


class GeneratorSettings(TrainingOptions, _Origin):
    training_state: Source | None = None
    """For a BigGAN: the path or URL of its `state_dict.pth`, which holds its settings. Default: the one beside it."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.checkpoint is None) == (self.python is None):
            raise WalkatlasError('give either checkpoint = "file" or python = "models.py:generator".')
        if self.python and self.latent_size is None:
            raise WalkatlasError("latent_size is missing. A generator from python needs the size of its codes.")
        if self.checkpoint and (extra := self.model_fields_set & {"args", "latent_size", "range"}):
            raise WalkatlasError(f"{min(extra)} goes with python, not with checkpoint. Remove it.")
        if self.python and (extra := self.model_fields_set & set(TrainingOptions.model_fields)):
            raise WalkatlasError(f"{min(extra)} goes with checkpoint, not with python. Remove it.")
        if self.sha256 and not (self.checkpoint and is_remote(self.checkpoint)):
            raise WalkatlasError("sha256 goes with a checkpoint that is downloaded. Remove it.")
        if self.range and self.range[0] >= self.range[1]:
            raise WalkatlasError("range must rise from black to white, as in [0, 1].")
        return self

    def load(self, code: UserCode, cache: Cache) -> Generator:
        if self.python and self.latent_size:
            module = code.network(self.python, self.args)
            if not isinstance(module, Generator):
                return Custom(module, self.python.text, self.latent_size, len(self.class_names or ()), self.range)
            generator = module.eval().requires_grad_(False).float().cpu()
        else:
            assert self.checkpoint is not None
            options = self.model_dump(include=set(TrainingOptions.model_fields))
            generator = load_checkpoint(local_file(self.checkpoint, cache, self.sha256), options, cache)
        if self.class_names and len(self.class_names) != generator.classes:
            raise WalkatlasError(
                f"generator.class_names has {len(self.class_names)} names, but the generator has "
                f"{generator.classes} classes. Give one name for each."
            )
        return generator
