"""A direction that a reader exported from the Compass, and the identity of the generator it belongs to."""

import hashlib
import re
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from walkatlas.caching.values import tensor_bytes
from walkatlas.errors import WalkatlasError
from walkatlas.files import read_text
from walkatlas.generators.base import Generator

OPENING = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"[^\0]{6}')
"""A safetensors file may open with these two characters too, but has zeros among the next six."""
MOST_IMAGES = 500
"""The two sides of the Compass hold no more."""
BALANCE = 1e-6
"""How near to zero the weights' sum must be, relative to the sum of their sizes."""

Hash = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{16}$")]


class _Keys(BaseModel):
    """docs/formats.md describes the keys. Those that only the page reads are ignored here."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False, defer_build=True)


class _Heading(_Keys):
    format: Literal["walkatlas direction"]
    version: int


class _Saved(_Heading):
    generator: Hash
    space: Annotated[str, StringConstraints(min_length=1)]


class SavedVector(_Saved):
    vector: Annotated[list[float], Field(min_length=1)]


class WeightedImage(_Keys):
    seed: int | None = Field(None, ge=0, lt=2**32)
    code: Hash | None = None
    """In place of a seed, the fingerprint of a code from a file or a photo."""
    label: int | None = Field(None, alias="class")
    weight: float

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.seed is None) == (self.code is None):
            raise ValueError("an image has either a seed or a code")
        return self


class SavedWeights(_Saved):
    """The vector is the weighted sum of the images' points, which the page does not have."""

    truncation: float = Field(gt=0, le=2)
    images: Annotated[list[WeightedImage], Field(min_length=2, max_length=MOST_IMAGES)]

    @model_validator(mode="after")
    def _balanced(self) -> Self:
        weights = [image.weight for image in self.images]
        if not abs(sum(weights)) < BALANCE * sum(map(abs, weights)):
            raise ValueError("the weights of its two sides do not balance")
        return self


VERSIONS: dict[int, type[SavedVector | SavedWeights]] = {1: SavedVector, 2: SavedWeights}


def read_saved(path: Path) -> SavedVector | SavedWeights | None:
    """None if the file is not JSON."""
    with path.open("rb") as file:
        if not OPENING.match(file.read(256)):
            return None
    text = read_text(path)
    try:
        version = _Heading.model_validate_json(text).version
        if version in VERSIONS:
            return VERSIONS[version].model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        problem = ": ".join([*map(str, first["loc"][:1]), first["msg"]])
        raise WalkatlasError(
            f"{path} is damaged, or is not a direction from the Compass ({problem}). Export it again."
        ) from None
    raise WalkatlasError(
        f"{path} is in version {version}, and this walkatlas reads up to version {max(VERSIONS)}. Install a newer one."
    )


def code_fingerprint(latent: np.ndarray) -> str:
    """Names a code [D] or [R, D] that has no seed, wherever it stands in its file, without giving it away."""
    rows = np.atleast_2d(latent).astype("<f4")
    distinct = rows[:1] if (rows == rows[0]).all() else rows
    return hashlib.sha256(distinct.tobytes()).hexdigest()[:16]


def generator_identity(generator: Generator) -> str:
    """A hash of the generator's tensors alone, whatever their names and order, so that saved files outlive releases.

    The mean of W is left out: where it is estimated, its last digits differ between machines.
    """
    tensors = [tensor for name, tensor in generator.state_dict().items() if name.rpartition(".")[2] != "w_avg"]
    hashes = sorted(hashlib.sha256(tensor_bytes(tensor).data).digest() for tensor in tensors)
    return hashlib.sha256(b"%d;" % generator.z_dim + b"".join(hashes)).hexdigest()[:16]
