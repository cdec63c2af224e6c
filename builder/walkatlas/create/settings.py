"""The config's `live` key, and its `[compass]` and `[sliders]` sections."""

from typing import Annotated

from pydantic import AfterValidator, Field

from walkatlas.errors import WalkatlasError
from walkatlas.schema import Name, Section

MOST_POOL = 4096
MOST_CODES = 256


class CompassSettings(Section):
    pool: int | None = Field(None, ge=0, le=MOST_POOL)
    """The number of images to sort; 0 leaves the Compass out. Default: 48 a class, from 256 to 1,024."""
    layer: str | None = Field(None, coerce_numbers_to_str=True)
    """The layer whose activations are the detail level. Default: an early one."""
    detail: bool = True
    """Whether to offer the detail level, whose directions move one layer's activations."""


def _odd(steps: int) -> int:
    if steps % 2 == 0:
        raise WalkatlasError(f"must be odd, so that the middle step is the original. Use {steps - 1} or {steps + 1}.")
    return steps


class SliderSettings(Section):
    directions: list[Name] = Field(default_factory=list)
    """With `live`, the sliders that the page opens on. Without it, up to three directions to render a grid for."""
    codes: int | None = Field(None, ge=1, le=MOST_CODES)
    """How many of the first walked codes a reader can choose from. Default: 24 with `live`, else 12."""
    steps: Annotated[int, Field(ge=3, le=25), AfterValidator(_odd)] | None = None
    """The grid's steps along each direction. Default: 5 for three directions, else 9."""


class CreateSettings(Section):
    live: bool = False
    """Whether the page can run the generator. This publishes its weights."""
    live_for: Name | None = None
    """The identity, from `walkatlas inspect`, of the one generator that `live` may publish. Any other is refused."""
    compass: CompassSettings = Field(default_factory=CompassSettings)
    sliders: SliderSettings = Field(default_factory=SliderSettings)
