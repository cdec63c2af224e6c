"""A direction that a reader exported from the Compass, and the identity of the generator it belongs to."""

import hashlib
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from walkatlas.errors import WalkatlasError
from walkatlas.files import read_text
from walkatlas.generators.base import Generator
from walkatlas.values import tensor_bytes

VERSION = 1
OPENING = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"[^\0]{6}')
"""A safetensors file may open with these two characters too, but has zeros among the next six."""


class Saved(BaseModel):
    """docs/formats.md describes the keys. Those that only the page reads are ignored here."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False, defer_build=True)

    format: Literal["walkatlas direction"]
    version: int
    generator: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{16}$")]
    space: Annotated[str, StringConstraints(min_length=1)]
    vector: Annotated[list[float], Field(min_length=1)]


def read_saved(path: Path) -> Saved | None:
    """None if the file is not JSON."""
    with path.open("rb") as file:
        if not OPENING.match(file.read(256)):
            return None
    try:
        saved = Saved.model_validate_json(read_text(path))
    except ValidationError as error:
        first = error.errors()[0]
        problem = ": ".join([*map(str, first["loc"][:1]), first["msg"]])
        raise WalkatlasError(
            f"{path} is damaged, or is not a direction from the Compass ({problem}). Export it again."
        ) from None
    if saved.version != VERSION:
        raise WalkatlasError(
            f"{path} is in version {saved.version}, and this walkatlas reads version {VERSION}. Install a newer one."
        )
    return saved


def generator_identity(generator: Generator) -> str:
    """A hash of the generator's tensors alone, whatever their names and order, so that saved files outlive releases.

    The mean of W is left out: where it is estimated, its last digits differ between machines.
    """
    tensors = [tensor for name, tensor in generator.state_dict().items() if name.rpartition(".")[2] != "w_avg"]
    hashes = sorted(hashlib.sha256(tensor_bytes(tensor).data).digest() for tensor in tensors)
    return hashlib.sha256(b"%d;" % generator.z_dim + b"".join(hashes)).hexdigest()[:16]
