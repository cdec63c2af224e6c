"""What every direction method provides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator
from torch import Tensor

from walkatlas.errors import WalkatlasError
from walkatlas.render.codes import Codes
from walkatlas.render.spaces import Space
from walkatlas.schema import Folded, Judged, Listed, Name, Numbers, Section
from walkatlas.study.settings import Centre, Extent
from walkatlas.study.study import Study

Path = Callable[[Codes, Tensor, float], Tensor]


@dataclass
class Found:
    """A method's result, before flipping, `layers` and `orthogonal_to`."""

    space: Space
    origin: str
    """A sentence for the page on how it was found."""
    vector: np.ndarray | None = None
    """[1, D], or [L, D] for a direction in W+, of any length."""
    path: Path | None = None
    """In place of a vector: from codes, their points [N, R, D] and t to the moved points."""
    training: dict[str, Any] | None = None
    target: str | None = None
    """The target where the author declares none."""
    candidates: int = 1
    """The number of vectors among which it was chosen for its effect on the target."""


class Method(Section):
    name: Name
    """What the page calls it."""
    method: Annotated[str, Folded]
    """One of the methods below."""
    space: str | None = Field(None, coerce_numbers_to_str=True)
    """`z`, `w`, `s` (style space) or a layer's name. Default: W where there is one."""
    target: Judged | None = None
    """The attribute that the direction is meant to change. Default: the one that has its name, if any."""
    layers: Numbers | None = None
    """The rows of W to edit. Default: all."""
    orthogonal_to: Annotated[list[Name], Listed] = Field(default_factory=list)
    """Directions whose span is removed from this one."""
    extent: Extent | None = None
    """In place of `walks.extent`."""
    centre: Centre | None = None
    """In place of `walks.centre`."""
    unit: Annotated[Literal["sigma", "raw"], Folded] = "sigma"
    """`raw` counts steps in code units, not in σ."""
    flip: bool = False
    """Walk the other way."""
    companions: Annotated[list[Judged], Listed] = Field(default_factory=list)
    """Attributes that are expected to move with the target, such as cheekbones with a smile."""
    group: Name | None = None
    """Directions of one group and target are repeats of a method, as are entries that differ only in name and seed."""

    unsupervised: ClassVar[bool] = False

    def names(self) -> list[str]:
        """The name of each direction that this entry gives."""
        return [self.name]

    def flips(self) -> list[bool]:
        return [self.flip]

    def steps(self, study: Study) -> np.ndarray:
        return study.walks.t(self.extent)

    def shares_centre(self, study: Study) -> bool:
        """Whether its walks' middle frame is the code's own image, which is rendered once for all directions."""
        return study.walks.steps % 2 == 1 and (self.centre or study.walks.centre) == "code"

    def recipe(self) -> str:
        """The same for entries that repeat one method with different seeds."""
        settings = {key: value for key, value in self if key not in ("name", "seed", "args")}
        return repr((settings, {key: value for key, value in getattr(self, "args", {}).items() if key != "seed"}))

    def check(self, study: Study) -> Space:
        """Raises for any mistake that can be found without rendering, and returns the space to walk in."""
        return study.model.space(self.space, self.layers)

    def find(self, study: Study, space: Space) -> list[Found]:
        """One result for each of `names`."""
        raise NotImplementedError


class PathMethod(Method):
    """A method that gives whole walks, and no vector to scale, centre or project."""

    @model_validator(mode="after")
    def _no_vector(self) -> Self:
        if stray := self.model_fields_set & {"orthogonal_to", "centre"}:
            raise WalkatlasError(
                f'{min(stray)} needs a vector, and method = "{self.method}" gives whole walks. Remove it.'
            )
        return self


def describe(space: Space) -> str:
    """The space's name within a sentence."""
    return {"z": "Z", "w": "W", "s": "style space"}.get(space.name, f"the activations of layer {space.name}")
