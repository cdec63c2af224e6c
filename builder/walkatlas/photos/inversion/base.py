"""What every way of inverting provides."""

from collections.abc import Callable, Sequence
from typing import Annotated

import torch
from torch import Tensor

from walkatlas.caching.store import Arrays, digest
from walkatlas.config.fields import Folded, Name, Section
from walkatlas.photos.album import Album, Photo
from walkatlas.photos.inversion.batches import Work, each_photo
from walkatlas.photos.inversion.inverter import Inverter

Invert = Callable[[Tensor, Sequence[Photo]], Tensor]
"""From photos and their images [B, C, H, W] to latents [B, R, D]."""


class Inversion(Section):
    name: Name
    """What the page calls it."""
    method: Annotated[str, Folded]
    """One of the methods below."""

    def check(self, inverter: Inverter, album: Album) -> None:
        """Raises for any mistake that can be found before long work."""

    def origin(self, inverter: Inverter) -> str:
        """A sentence for the page."""
        raise NotImplementedError

    def frames(self, photos: int) -> int:
        """Its cost, as roughly the number of frames that could be rendered in the time."""
        return photos

    def key(self, photo: Photo) -> object:
        """What, besides the generator, the loss and the photo, decides the photo's code."""
        return self.model_dump(exclude={"name"})

    def begin(self, inverter: Inverter) -> Invert:
        """Loads or trains whatever is needed."""
        raise NotImplementedError

    def invert(self, inverter: Inverter, photos: Sequence[Photo]) -> Arrays:
        """`latents` [N, R, D], and `errors` [N, 3] as `Inverted` describes them."""

        def begin() -> Work:
            invert, loss = self.begin(inverter), inverter.loss
            plain = loss(inverter.synthesize(inverter.mean[None]).clamp(-1, 1))

            def work(images: Tensor, batch: Sequence[Photo]) -> Arrays:
                latents = invert(images, batch)
                made, targets = inverter.synthesize(latents).clamp(-1, 1), loss(images)
                pixels = (made - images).square().mean((1, 2, 3)).sqrt() / 2
                errors = torch.stack([loss.to_targets(made, targets), pixels, (plain - targets).square().sum(1)], 1)
                return {"latents": latents.cpu().numpy(), "errors": errors.cpu().numpy()}

            return work

        common = digest("inversion", inverter.key, inverter.loss.model_key, inverter.loss.size)
        label = f"Inverting: {self.name}"
        return each_photo(inverter, label, lambda photo: digest(common, self.key(photo)), photos, begin)
