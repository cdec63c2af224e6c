"""Inversion by a pSp, e4e or ReStyle encoder, from its published checkpoint."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from pydantic import Field, PrivateAttr
from torch import Tensor
from torch.nn import functional as F

from walkatlas.checkpoints import rosinality
from walkatlas.checkpoints.families import USUAL_MAPPING_LR
from walkatlas.checkpoints.files import read
from walkatlas.checkpoints.formats import NONSENSE
from walkatlas.checkpoints.options import Ambiguous, Stated
from walkatlas.checkpoints.sources import local_file
from walkatlas.checkpoints.weights import tensors_in
from walkatlas.config.fields import Source
from walkatlas.errors import WalkatlasError, suggest
from walkatlas.files import sha256_of
from walkatlas.generators.base import Generator
from walkatlas.generators.stylegan2 import StyleGAN2
from walkatlas.photos.album import Album, Photo
from walkatlas.photos.inversion.base import Inversion, Invert
from walkatlas.photos.inversion.inverter import Inverter
from walkatlas.photos.inversion.psp import KINDS, SIDE, PspEncoder
from walkatlas.scorers.inputs import resize

RESTYLE_PASSES = 5
CAR_ROWS = slice(32, 224)
"""The cars generator draws 4:3 pictures between black bars, and its encoders see only the picture."""
COMPARED = (4, 16)
"""Decoder and generator are compared on this many codes, at this size, where their noise hardly shows."""
MOST_DIFFERENCE = 0.1
"""Between their images, as a share of the images' own spread."""


def _decoder(content: Mapping[str, Any], path: Path, mapping_lr: float) -> Generator | None:
    """Where the file leaves the mapping's multiplier open, `mapping_lr` is tried, and `matches` then checks it."""
    try:
        return rosinality.load(content, path, Stated({}))
    except Ambiguous:
        return rosinality.load(content, path, Stated({"mapping_lr": mapping_lr}))


class Checkpoint:
    def __init__(self, path: Path, device: torch.device, mapping_lr: float = USUAL_MAPPING_LR) -> None:
        """`mapping_lr` is that of the study's generator."""
        content = read(path)
        options = content.get("opts") if isinstance(content, Mapping) else None
        if not isinstance(options, Mapping) or not isinstance(content.get("state_dict"), Mapping):
            raise WalkatlasError(f"{path} has no opts and state_dict, so it is not a pSp, e4e or ReStyle checkpoint.")
        if (kind := str(options.get("encoder_type"))) not in KINDS:
            hint = suggest(kind, KINDS)
            raise WalkatlasError(f'{path} has the encoder_type "{kind}", which is not supported. {hint}')
        tensors = {
            name.removeprefix("encoder."): torch.as_tensor(values).float().to(device)
            for name, values in tensors_in(content["state_dict"]).items()
            if name.startswith("encoder.")
        }
        self.rows = CAR_ROWS if options.get("dataset_type") == "cars_encode" else slice(None)
        try:
            self.encoder = PspEncoder(KINDS[kind], tensors)
            self.decoder = _decoder(content, path, mapping_lr)
            if self.decoder is None or self.decoder.w_avg is None:
                raise ValueError("it has no decoder")
            self.start = torch.as_tensor(content.get("latent_avg", self.decoder.w_avg)).float().to(device)
            if not self.encoder.refines and not options.get("start_from_latent_avg"):
                self.start = torch.zeros_like(self.start)
            blank = torch.zeros(1, 6 if self.encoder.refines else 3, SIDE, SIDE, device=device)
            self.start = self.start.expand(self.decoder.ws_shape)
            if (shape := self.encoder(blank).shape[1:]) != self.start.shape:
                raise ValueError(f"it gives codes of shape {list(shape)}, which its own decoder cannot read")
        except NONSENSE as error:
            raise WalkatlasError(
                f"{path} is a {KINDS[kind].name} checkpoint, but {error}. Download it again."
            ) from None

    def matches(self, generator: Generator, device: torch.device) -> bool:
        """Whether the generator draws what the checkpoint's decoder draws."""
        assert self.decoder is not None
        if generator.ws_shape != self.decoder.ws_shape:
            return False
        count, side = COMPARED
        ws = self.decoder.map(torch.randn(count, self.decoder.z_dim, generator=torch.Generator().manual_seed(0)))
        theirs, ours = (
            F.adaptive_avg_pool2d(images.cpu(), side)
            for images in (self.decoder.synthesize(ws), generator.synthesize(ws.to(device)))
        )
        return bool((ours - theirs).square().mean().sqrt() <= MOST_DIFFERENCE * theirs.std(0).mean())

    def encode(self, images: Tensor, generator: Generator, passes: int) -> Tensor:
        """Images [N, C, H, W] to W+ [N, L, D]."""
        seen, latents = resize(images.expand(-1, 3, -1, -1), (SIDE, SIDE)), self.start.expand(len(images), -1, -1)
        if not self.encoder.refines:
            return latents + self.encoder(seen[:, :, self.rows])
        for _ in range(passes):
            current = F.adaptive_avg_pool2d(generator.synthesize(latents), SIDE)
            latents = latents + self.encoder(torch.cat([seen, current], dim=1)[:, :, self.rows])
        return latents


class Published(Inversion):
    checkpoint: Source
    """A pSp, e4e or ReStyle checkpoint whose decoder is the study's generator: a path or a URL."""
    passes: int = Field(RESTYLE_PASSES, ge=1, le=20)
    """For ReStyle, the number of refinements."""

    _loaded: Checkpoint = PrivateAttr()
    _digest: str = PrivateAttr()

    def check(self, inverter: Inverter, album: Album) -> None:
        path, generator = local_file(self.checkpoint, inverter.renderer.cache), inverter.generator
        mapping_lr = generator.shape.mapping_lr if isinstance(generator, StyleGAN2) else USUAL_MAPPING_LR
        self._loaded = Checkpoint(path, inverter.device, mapping_lr)
        if "passes" in self.model_fields_set and not self._loaded.encoder.refines:
            raise WalkatlasError(f"{path} inverts in one pass. Remove passes.")
        if not self._loaded.matches(generator, inverter.device):
            raise WalkatlasError(
                f"the decoder in {path} is not the study's generator, so its codes would show other pictures. "
                'Name this file as the checkpoint under [generator] too, or use method = "train".'
            )
        self._digest = sha256_of(path)

    def origin(self, inverter: Inverter) -> str:
        passes = f", over {self.passes} passes" if self._loaded.encoder.refines else ""
        return f"A published {self._loaded.encoder.kind.name} encoder into W+{passes}."

    def frames(self, photos: int) -> int:
        return 2 * photos * (self.passes if self._loaded.encoder.refines else 1)

    def key(self, photo: Photo) -> object:
        return self._digest, self.passes

    def begin(self, inverter: Inverter) -> Invert:
        return lambda images, _: self._loaded.encode(images, inverter.generator, self.passes)
