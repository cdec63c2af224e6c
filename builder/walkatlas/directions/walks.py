"""Walks of latents that were computed elsewhere."""

import numpy as np
import torch
from pydantic import Field
from torch import Tensor

from walkatlas.checkpoints.files import as_array, entry_of, read
from walkatlas.config.fields import File
from walkatlas.directions.base import Context, Found, PathMethod, describe
from walkatlas.errors import WalkatlasError, some
from walkatlas.render.codes import Codes
from walkatlas.render.sampling import Sample
from walkatlas.render.spaces import Space

CHECKED = 64
"""This many walks are checked against the codes they are taken to belong to."""


class FromWalks(PathMethod):
    walks: File
    """An array [N, T, D], or [N, T, L, D] in W+: row i is the walk of the study's code i, at evenly spaced steps."""
    key: str | None = Field(None, coerce_numbers_to_str=True)
    """In a file of several named arrays, the one that holds the walks."""
    space: str
    """The space of the latents. Required."""

    def check(self, context: Context) -> Space:
        space = super().check(context)
        walks = self._read(context, space)
        count = min(CHECKED, context.plan.settings.count)
        own = space.points(context.plan.candidates(0, count)).mean(1)
        middles = walks[:count].mean((1, 2))
        nearest = np.square(middles[:, None] - own).sum(2).argmin(1)
        # Otherwise every walk would be shown, and explained, with another code's starting attributes.
        if (np.square(own[nearest] - own).sum(1) == 0).mean() < 0.5:
            raise WalkatlasError(
                f"the walks in {self.walks.name} do not pass near the study's codes. Start walk i from code i: "
                "set walks.seed and the truncation to match, or name the codes in walks.codes."
            )
        return space

    def find(self, context: Context, population: Sample, space: Space) -> list[Found]:
        walks, steps = torch.from_numpy(self._read(context, space)), context.plan.settings.t(self.extent)

        def path(codes: Codes, points: Tensor, t: float) -> Tensor:
            # Between steps only for the centre of an even number of them.
            place = float(np.interp(t, steps, np.arange(len(steps))))
            rows = codes.ids - context.plan.settings.seed
            if rows.min() < 0 or rows.max() >= len(walks):
                raise WalkatlasError(
                    f"{self.walks.name} has {len(walks)} walks, and none for code {codes.ids[rows.argmax()]}. "
                    "After the filters, more are needed than walks.count."
                )
            own = walks[rows]
            return own[:, int(place)].lerp(own[:, int(np.ceil(place))], place % 1).to(points)

        return [Found(space, f"Walks in {describe(space)} read from {self.walks.name}.", path=path)]

    def _read(self, context: Context, space: Space) -> np.ndarray:
        """[N, T, R, D]"""
        content = read(self.walks)
        if self.key is not None:
            content = entry_of(content, self.key, self.walks)
        elif isinstance(content, dict):
            if len(content) != 1:
                raise WalkatlasError(f'{self.walks.name} holds {some(content)}. Name the walks with key = "...".')
            # No guess, since its shape and its nearness to the study's codes are both checked.
            (content,) = content.values()
        array = as_array(content, self.walks)
        count, steps, layers = context.plan.settings.count, context.plan.settings.steps, space.rows
        shapes = [
            (steps, space.size),
            *([(steps, rows, space.size) for rows in (layers, 1)] if space.name == "w" else []),
        ]
        if array.shape[1:] not in shapes or len(array) < count:
            raise WalkatlasError(
                f"{self.walks.name} has shape {list(array.shape)}, but the study needs {[count, *shapes[0]]}: "
                f"walks.count, walks.steps and the size of {describe(space)}"
                + (f", or {[count, *shapes[1]]} in W+." if shapes[1:] else ".")
            )
        return array.reshape(len(array), steps, -1, space.size).astype(np.float32)
