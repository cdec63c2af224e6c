"""The spaces a code can be moved in: Z, W, style space and a layer's activations.

In each, a code is a point [R, D]. R is 1, except in W, where a point may have a row for each layer.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from walkatlas.analysis.summaries import unit
from walkatlas.caching.store import digest
from walkatlas.devices.arithmetic import computing_in
from walkatlas.errors import WalkatlasError, suggest
from walkatlas.generators.base import Carry, Generator
from walkatlas.render.codes import Codes, concatenate

MOST_ACTIVATIONS = 1 << 15
"""The population's points are held in memory: 4,000 of this size take half a gigabyte."""
MAPPED_AT_ONCE = 256
STREAMS = {"direction": 1, "baseline": 2, "trial": 3}
"""Each use of random vectors has its own, apart from the codes': a direction is never one of its own yardsticks."""


class Batch(NamedTuple):
    """Codes on the device."""

    z: Tensor | None
    label: Tensor | None
    latent: Tensor
    """What the generator reads, truncated: W [N, R, D] if there is one, else Z [N, 1, D]."""

    def take(self, rows: Tensor | slice) -> "Batch":
        return Batch(*(None if part is None else part[rows] for part in self))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Model:
    """A generator as a study uses it."""

    generator: Generator
    truncation: float
    tap: int
    """The stage whose output is pooled for the projection."""
    device: torch.device
    identity: str = ""
    """The generator's, in the cache. This and the next three are known once it has been tried."""
    colours: int = 3
    frame: tuple[int, int] = (0, 0)
    """Its images' height and width."""
    batch_size: int = 1
    precision: str = "float32"
    """That of synthesis. Codes and styles stay in float32."""
    sizes: dict[str, int] = field(default_factory=dict, compare=False)
    """The size of each space that has been measured, which takes a run of the network."""

    @classmethod
    def of(
        cls, generator: Generator, truncation: float | None, feature_layer: str | None, device: torch.device
    ) -> "Model":
        layer = feature_layer or generator.feature_layer
        if layer not in generator.layers:
            raise WalkatlasError(
                f'generator.feature_layer: there is no layer "{layer}" to pool. {suggest(layer, generator.layers)}'
            )
        truncation = truncation or (0.7 if generator.has_w else 1.0)
        return cls(generator.to(device), truncation, generator.layers.index(layer), device)

    @property
    def key(self) -> str:
        return digest(self.identity, self.truncation, self.precision)

    @property
    def w_rows(self) -> int:
        """The number of layers that read W, or 0."""
        return self.generator.num_ws

    def batch(self, codes: Codes) -> Batch:
        latents = torch.from_numpy(codes.latents).to(self.device)
        label = None if codes.labels is None else torch.from_numpy(codes.labels).to(self.device)
        if codes.in_w:
            return Batch(None, label, latents)
        if self.generator.num_ws:
            return Batch(latents, label, self.to_w(latents, label))
        z = latents * self.truncation
        return Batch(z, label, z[:, None])

    def to_w(self, z: Tensor, label: Tensor | None) -> Tensor:
        """Truncated W [N, R, D], with one row where all are the same."""
        ws = self.generator.map(z, label)
        if self.truncation != 1:
            assert self.generator.w_avg is not None
            ws = self.generator.w_avg.lerp(ws, self.truncation)
        return ws[:, :1] if torch.equal(ws, ws[:, :1].expand_as(ws)) else ws

    def controls(self, latent: Tensor, label: Tensor | None) -> list[Tensor]:
        layers = self.generator.num_ws
        return self.generator.controls(latent.expand(-1, layers, -1) if layers else latent[:, 0], label)

    def advance(self, controls: list[Tensor], carry: Carry | None = None, stop: int | None = None) -> Carry:
        with computing_in(self.precision, self.device):
            return self.generator.advance(controls, carry, stop, self.tap)

    def images(self, codes: Codes) -> Tensor:
        """The codes' own images [N, C, H, W], in one batch."""
        _, label, latent = self.batch(codes)
        images = self.advance(self.controls(latent, label)).x
        assert images is not None
        return images

    def space(self, name: str | None = None, layers: Sequence[int] | None = None) -> "Space":
        """The space called `name` (default: W if there is one), of which only `layers` are edited."""
        generator = self.generator
        name = name or ("w" if generator.num_ws else "z")
        if layers is not None:
            if not generator.num_ws:
                raise WalkatlasError(f"layers needs a W space, and this generator ({generator.architecture}) has none.")
            if max(layers) >= generator.num_ws:
                raise WalkatlasError(
                    f"there is no layer {max(layers)}: the generator's run from 0 to {generator.num_ws - 1}."
                )
            layers = None if len(set(layers)) == generator.num_ws else tuple(sorted(set(layers)))
        kinds = (
            {"z": ZSpace}
            | ({"w": WSpace} if generator.num_ws else {})
            | ({"s": StyleSpace} if generator.style_sizes else {})
        )
        if name.lower() in kinds:
            return kinds[name.lower()](self, name.lower(), layers)
        if name.lower() in ("w", "s"):
            raise WalkatlasError(f'this generator ({generator.architecture}) has no {name.upper()} space. Use "z".')
        if name not in generator.layers[:-1]:
            raise WalkatlasError(
                f'there is no space or layer "{name}". {suggest(name, [*kinds, *generator.layers[:-1]])}'
            )
        if layers is not None:
            raise WalkatlasError(f'layers does not go with the space "{name}", which is one layer already.')
        space = LayerSpace(self, name, None)
        if space.size > MOST_ACTIVATIONS:
            raise WalkatlasError(
                f'layer "{name}" has {space.size:,} activations; the limit is {MOST_ACTIVATIONS:,}. Use an earlier one.'
            )
        return space


@dataclass(frozen=True)
class Space:
    model: Model
    name: str
    layers: tuple[int, ...] | None

    @property
    def size(self) -> int:
        """D"""
        if self.name not in self.model.sizes:
            self.model.sizes[self.name] = self._measure()
        return self.model.sizes[self.name]

    @property
    def rows(self) -> int:
        """The most rows that a point has."""
        return 1

    def points(self, codes: Codes) -> np.ndarray:
        """The codes' points [N, R, D], found a batch at a time."""
        size = self.model.batch_size if self.name in self.model.generator.layers else MAPPED_AT_ONCE
        parts = (self.locate(self.model.batch(codes[at : at + size])) for at in range(0, len(codes), size))
        return concatenate([part.float().cpu().numpy() for part in parts])

    def random_vector(self, use: str, seed: int, rows: int = 1) -> np.ndarray:
        """A seeded unit vector [rows, D]."""
        return unit(np.random.default_rng([STREAMS[use], seed]).standard_normal(rows * self.size)).reshape(rows, -1)

    def restrict(self, vector: np.ndarray) -> np.ndarray:
        """The vector [R, D] without its parts in layers that are not edited."""
        if self.layers is None:
            return vector
        edited = np.isin(np.arange(self.model.w_rows), self.layers)
        if self.name == "s":
            return vector * np.repeat(edited, self.model.generator.style_sizes)
        return vector * edited[:, None] if len(vector) > 1 else vector

    def over_layers(self, vector: np.ndarray) -> np.ndarray:
        """With a row for each layer that it may edit, so that one vector on different layers is two directions."""
        rows = self.model.w_rows if self.name in ("z", "w") else 1
        return self.restrict(np.broadcast_to(vector, (rows or 1, self.size)))

    def edited_rows(self, points: np.ndarray) -> np.ndarray:
        """Points [..., R, D] without the rows that are not edited."""
        return points[..., list(self.layers), :] if self.layers and points.shape[-2] > 1 else points

    def _measure(self) -> int:
        generator, device = self.model.generator, self.model.device
        label = torch.zeros(1, dtype=torch.long, device=device) if generator.classes else None
        z = torch.ones(1, generator.z_dim, device=device)
        return self.locate(Batch(z, label, self.model.to_w(z, label) if generator.num_ws else z[:, None])).shape[-1]

    @property
    def shared_stages(self) -> int:
        """How many stages run before the edit, and so once for all the steps of a walk."""
        return min(self.layers) if self.layers and self.model.generator.style_sizes else 0

    def locate(self, batch: Batch) -> Tensor:
        """The codes' points [N, R, D]."""
        raise NotImplementedError

    def drive(self, batch: Batch, points: Tensor, carry: Carry) -> tuple[list[Tensor], Carry]:
        """The generator's inputs for codes moved to `points`; `carry` is theirs after the shared stages."""
        raise NotImplementedError

    def _only_layers(self, moved: Tensor, still: Tensor) -> Tensor:
        if self.layers is None:
            return moved
        edited = [layer in self.layers for layer in range(self.model.generator.num_ws)]
        return torch.where(torch.tensor(edited, device=moved.device)[:, None], moved, still)


class ZSpace(Space):
    def locate(self, batch: Batch) -> Tensor:
        if batch.z is None:
            raise WalkatlasError("codes that were given in W have no Z to walk in. Use a direction in W.")
        return batch.z[:, None]

    def drive(self, batch: Batch, points: Tensor, carry: Carry) -> tuple[list[Tensor], Carry]:
        if self.model.generator.num_ws:
            points = self._only_layers(self.model.to_w(points[:, 0], batch.label), batch.latent)
        return self.model.controls(points, batch.label), carry


class WSpace(Space):
    @property
    def rows(self) -> int:
        return self.model.w_rows

    def locate(self, batch: Batch) -> Tensor:
        return batch.latent

    def drive(self, batch: Batch, points: Tensor, carry: Carry) -> tuple[list[Tensor], Carry]:
        return self.model.controls(self._only_layers(points, batch.latent), batch.label), carry


class StyleSpace(Space):
    """Every stage's styles, end to end in the order they are used."""

    def locate(self, batch: Batch) -> Tensor:
        return torch.cat(self.model.controls(batch.latent, batch.label), dim=1)[:, None]

    def drive(self, batch: Batch, points: Tensor, carry: Carry) -> tuple[list[Tensor], Carry]:
        moved = points[:, 0].split(list(self.model.generator.style_sizes), dim=1)
        still = self.model.controls(batch.latent, batch.label)
        return [
            moved[i] if self.layers is None or i in self.layers else styles for i, styles in enumerate(still)
        ], carry


class LayerSpace(Space):
    @property
    def shared_stages(self) -> int:
        return self.model.generator.layers.index(self.name) + 1

    def locate(self, batch: Batch) -> Tensor:
        x = self.model.generator.advance(self.model.controls(batch.latent, batch.label), stop=self.shared_stages).x
        assert x is not None
        return x.flatten(1)[:, None]

    def drive(self, batch: Batch, points: Tensor, carry: Carry) -> tuple[list[Tensor], Carry]:
        assert carry.x is not None
        return self.model.controls(batch.latent, batch.label), carry._replace(x=points.reshape(carry.x.shape))
