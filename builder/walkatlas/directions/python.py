"""A researcher's own method: any function of codes and t."""

import inspect
from typing import Any

import numpy as np
import torch
from pydantic import Field
from torch import Tensor

from walkatlas.config.fields import Python
from walkatlas.directions.base import CodePath, Context, Found, PathMethod, describe
from walkatlas.errors import WalkatlasError
from walkatlas.render.codes import Codes
from walkatlas.render.sampling import Sample
from walkatlas.render.spaces import Space
from walkatlas.user_python import blaming


class FromPython(PathMethod):
    python: Python
    """A function from codes and a number t to the moved codes. Codes are [N, D], or [N, L, D] in W. It is also
    given `generator` and `labels` if it has parameters of those names."""
    args: dict[str, Any] = Field(default_factory=dict)
    """More keyword arguments for the function."""

    def check(self, context: Context) -> Space:
        space = super().check(context)
        codes = context.sampler.draw([0, 1])
        self._path(context, space)(
            codes, space.locate(context.model.batch(codes)), float(context.plan.settings.t(self.extent)[-1])
        )
        return space

    def find(self, context: Context, population: Sample, space: Space) -> list[Found]:
        return [
            Found(space, f"The path that {self.python} takes in {describe(space)}.", path=self._path(context, space))
        ]

    def _path(self, context: Context, space: Space) -> CodePath:
        function, generator = context.python.function(self.python), context.model.generator
        wanted = inspect.signature(function).parameters

        def path(codes: Codes, points: Tensor, t: float) -> Tensor:
            given = points.expand(-1, space.rows, -1) if space.name == "w" else points[:, 0]
            labels = None if codes.labels is None else torch.from_numpy(codes.labels).to(points.device)
            extras = {
                name: value for name, value in {"generator": generator, "labels": labels}.items() if name in wanted
            }
            # Gradients are on, for paths that follow one.
            with blaming(self.python.text), torch.enable_grad():
                moved = function(given.clone(), t, **extras, **self.args)
            if not isinstance(moved, Tensor | np.ndarray) or moved.shape not in (given.shape, points[:, 0].shape):
                found = f"shape {list(moved.shape)}" if hasattr(moved, "shape") else type(moved).__name__
                raise WalkatlasError(
                    f"{self.python.text} returned {found}. It must return codes of shape {list(given.shape)}."
                )
            result = torch.as_tensor(moved).detach().to(points).reshape(len(points), -1, points.shape[2])
            if not result.isfinite().all():
                raise WalkatlasError(f"{self.python.text} returned NaN or infinity at t = {t:g}.")
            return result

        return path
