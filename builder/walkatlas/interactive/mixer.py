"""The generator with every space open at once, which is what the page runs and what the grid is rendered with."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from walkatlas.generators.base import Carry, Generator, pool
from walkatlas.generators.custom import Custom
from walkatlas.render.codes import Codes
from walkatlas.render.spaces import LayerSpace, Model, Space


class Part(NamedTuple):
    """One space's stretch of a mixed code: `rows` rows of `size` numbers."""

    start: int
    rows: int
    size: int

    @property
    def span(self) -> slice:
        return slice(self.start, self.start + self.rows * self.size)


class Mixer(Generator):
    """Its code is Z followed by what to add to W, to the styles and to some layers' activations.

    Every edit is then an addition to one vector, so directions in any spaces mix. Z has a row for each row of
    W when a direction in Z edits only some layers. Codes given in W have no Z, and are all addition.
    """

    def __init__(self, model: Model, spaces: Sequence[Space], in_w: bool) -> None:
        super().__init__()
        self.model, self.generator = model, model.generator
        layers = model.w_rows
        shapes = {} if in_w else {"z": (1, self.generator.z_dim)}
        shapes |= {"w": (layers, self.generator.w_dim)} if layers else {}
        for space in spaces:
            if space.name == "z" and space.layers:
                shapes["z"] = (layers, space.size)
            elif space.name not in shapes:
                shapes[space.name] = (1, space.size)
        self.parts: dict[str, Part] = {}
        self.z_dim, self.classes = 0, self.generator.classes
        for name in sorted(shapes):
            self.parts[name] = Part(self.z_dim, *shapes[name])
            self.z_dim = self.parts[name].span.stop
        paused = {space.name for space in spaces if isinstance(space, LayerSpace)}
        self.paused = [name for name in self.generator.layers if name in paused]
        self.eval()

    def own(self, codes: Codes) -> np.ndarray:
        """The mixed codes [N, z_dim] of the codes' own images."""
        space = self.model.space("w" if codes.in_w else "z")
        return self.place(space, space.locate(self.model.batch(codes)).cpu().numpy())

    def place(self, space: Space, offsets: np.ndarray) -> np.ndarray:
        """Offsets [..., R, D] in the layers that `space` edits, as additions [..., z_dim] to a mixed code."""
        part, leading = self.parts[space.name], offsets.shape[:-2]
        edited = space.restrict(np.ones((part.rows, part.size), np.float32))
        mixed = np.zeros((*leading, self.z_dim), np.float32)
        mixed[..., part.span] = (offsets * edited).reshape(*leading, -1)
        return mixed

    def controls(self, latent: Tensor, label: Tensor | None = None) -> list[Tensor]:
        return [latent] if label is None else [latent, label]

    def advance(
        self, controls: list[Tensor], carry: Carry | None = None, stop: int | None = None, tap: int | None = None
    ) -> Carry:
        """To the renderer, the whole generator is one stage."""
        images = self(*controls)
        return Carry(1, images, None, pool(images))

    def forward(self, z: Tensor, label: Tensor | None = None) -> Tensor:
        """Mixed codes [N, z_dim] and class numbers [N] to images."""
        generator = self.generator
        parts = {name: z[:, part.span].unflatten(1, (part.rows, part.size)) for name, part in self.parts.items()}
        controls = self.model.controls(self._latent(parts, label), label)
        if "s" in parts:
            added = parts["s"][:, 0].split(list(generator.style_sizes), dim=1)
            controls = [styles + more for styles, more in zip(controls, added, strict=True)]
        carry = Carry()
        with ExitStack() as hooks:
            for name in self.paused:
                if isinstance(generator, Custom):
                    # Resuming a custom module runs it again, which would lose an earlier edit along a shortcut.
                    layer = generator.module.get_submodule(name)
                    hooks.enter_context(layer.register_forward_hook(lambda _, __, x, n=name: _plus(x, parts[n])))
                else:
                    carry = generator.advance(controls, carry, generator.layers.index(name) + 1)
                    carry = carry._replace(x=_plus(carry.x, parts[name]))
            images = generator.advance(controls, carry).x
        assert images is not None
        return images

    def _latent(self, parts: dict[str, Tensor], label: Tensor | None) -> Tensor:
        generator = self.generator
        if "z" not in parts or "w" not in parts:
            return parts["w" if generator.has_w else "z"]
        count, rows = parts["z"].shape[:2]
        labels = None if label is None else label[:, None].expand(count, rows).flatten()
        ws = generator.map(parts["z"].flatten(0, 1), labels)
        assert generator.w_avg is not None
        ws = generator.w_avg + self.model.truncation * (ws - generator.w_avg)
        if rows > 1:
            ws = torch.stack([ws[row::rows, row] for row in range(rows)], dim=1)
        return ws + parts["w"]


def _plus(activations: Tensor | None, offsets: Tensor) -> Tensor:
    assert activations is not None
    return activations + offsets.reshape(activations.shape)
