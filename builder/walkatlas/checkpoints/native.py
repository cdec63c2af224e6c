"""Our own format: safetensors, with the architecture and its shape in the header."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from pydantic import TypeAdapter

from walkatlas.checkpoints.files import Safetensors
from walkatlas.checkpoints.options import Stated
from walkatlas.checkpoints.weights import Mismatch, Weights
from walkatlas.errors import WalkatlasError
from walkatlas.files import replacing
from walkatlas.generators import biggan, progan, stylegan1, stylegan2, stylegan3
from walkatlas.generators.base import Generator

NAME = "walkatlas safetensors"
KEY = "walkatlas"
VERSION = 1
ARCHITECTURES: dict[str, tuple[Any, Any]] = {
    "ProGAN": (progan.ProGAN, progan.Shape),
    "StyleGAN1": (stylegan1.StyleGAN1, stylegan1.Shape),
    "StyleGAN2": (stylegan2.StyleGAN2, stylegan2.Shape),
    "StyleGAN3": (stylegan3.StyleGAN3, stylegan3.Shape),
    "BigGAN": (biggan.BigGAN, biggan.Shape),
}


def load(content: Any, path: Path, stated: Stated) -> Generator | None:
    if not isinstance(content, Safetensors) or KEY not in content.metadata:
        return None
    try:
        header = json.loads(content.metadata[KEY])
        if header["version"] != VERSION:
            raise WalkatlasError(
                f"{path} has format version {header['version']}, and this walkatlas reads version {VERSION}. "
                "Upgrade walkatlas."
            )
        architecture, fields = ARCHITECTURES[header["architecture"]]
        shape = TypeAdapter(fields).validate_python(header["shape"])
    except (ValueError, KeyError, TypeError) as error:
        raise Mismatch(f"its header does not describe a known architecture ({error!r})") from None
    weights = Weights(content)
    for name in content:
        weights.move(name, name)
    return weights.build(architecture, shape)


def save_generator(generator: Generator, path: Path | str, dtype: torch.dtype = torch.float32) -> None:
    """Writes a built-in architecture. Weights are stored as `dtype`; noise and filters stay float32."""
    from safetensors.torch import save

    names = [name for name, (cls, _) in ARCHITECTURES.items() if isinstance(generator, cls)]
    if not names:
        raise WalkatlasError(f"Only {', '.join(ARCHITECTURES)} can be saved. Keep a custom module's own file.")
    parameters = dict(generator.named_parameters())
    tensors = {
        name: tensor.to("cpu", dtype if name in parameters else torch.float32).contiguous()
        for name, tensor in generator.state_dict().items()
    }
    if overflowed := [name for name, tensor in tensors.items() if not tensor.isfinite().all()]:
        raise WalkatlasError(f"{overflowed[0]} is not finite as {dtype}. Check the weights, or use float32.")
    shape: Any = generator.shape
    # One key, because the library writes several in a different order each time.
    header = {"version": VERSION, "architecture": names[0], "shape": asdict(shape)}
    with replacing(Path(path)) as temporary:
        temporary.write_bytes(save(tensors, {KEY: json.dumps(header)}))
