"""A direction that was found elsewhere."""

import re
from typing import Any

from pydantic import Field

from walkatlas.config.fields import File, Section
from walkatlas.directions.array import FromArray
from walkatlas.directions.base import Context, Found, describe
from walkatlas.directions.formats import read_directions
from walkatlas.directions.saved import generator_identity
from walkatlas.directions.walks import FromWalks
from walkatlas.directions.weighted import check_weighted, remake_vector
from walkatlas.errors import WalkatlasError
from walkatlas.render.sampling import Sample
from walkatlas.render.spaces import Space


def _space_in_name(file_name: str) -> str | None:
    """InterFaceGAN marks its boundaries in W by their names alone."""
    if re.match(r"stylegan_.*_w_.*boundary", file_name):
        return "w"
    published = r"(pggan_celebahq|stylegan_celebahq|stylegan_ffhq)_.*boundary"
    return "z" if re.match(published, file_name) else None


class FromFile(FromArray):
    path: File
    """A .npy, .npz, .pt, .pkl or .safetensors file, or a .json file from the Compass. `space` is required unless
    the file records it; `w+` says that its rows are the layers of one direction."""
    key: str | None = Field(None, coerce_numbers_to_str=True)
    """In a file of named arrays, the one that is the direction, or has one in each row."""

    @classmethod
    def schema_for(cls, entry: dict[str, Any]) -> type[Section]:
        return FromWalks if "walks" in entry else cls

    def check(self, context: Context) -> Space:
        file, generator = read_directions(self.path, self.key), context.model.generator
        if file.generator and file.generator != (own := generator_identity(generator)):
            raise WalkatlasError(
                f"{self.path.name} was made with another generator ({file.generator}), and would mean nothing in "
                f"this one ({own}). Use the weights that it was made with, or calibrate it again on this study's site."
            )
        declared = "w" if self.per_layer else self.space
        if declared and file.space and declared.lower() != file.space.lower():
            recorded = file.space.upper() if file.space in ("z", "w", "s") else f'layer "{file.space}"'
            raise WalkatlasError(f'{self.path.name} records its space as {recorded}, not "{self.space}". Remove space.')
        named = _space_in_name(self.path.name)
        if not (name := declared or file.space):
            hint = f' Its name suggests space = "{named}".' if named else ""
            raise WalkatlasError(
                f'{self.path.name} does not record its space. Add space = "z", "w", "s" or a layer\'s name.{hint}'
            )
        if named and named != name.lower():
            raise WalkatlasError(
                f"by its name, {self.path.name} is an InterFaceGAN boundary in {named.upper()}, which would mean "
                f'nothing in "{name}". Set space = "{named}", or rename the file if its name is wrong.'
            )
        layers = self.layers or (file.layers if context.model.w_rows or (file.layers and file.layers[0]) else None)
        if not self.layers and layers and max(layers) >= context.model.w_rows:
            raise WalkatlasError(
                f"{self.path.name} edits layers {min(layers)} to {max(layers)}, and the generator has "
                f"{context.model.w_rows} layers of W. The file probably belongs to another model; if not, set layers."
            )
        space = context.model.space(name, layers)
        if file.weighted:
            check_weighted(context, file.weighted)
        else:
            self.choose(file.array, self.path.name, space)
        return space

    def find(self, context: Context, population: Sample, space: Space) -> list[Found]:
        which = "" if self.key is None else f", entry {self.key}"
        which += "" if self.index is None else f", number {self.index}"
        file = read_directions(self.path, self.key)
        array = remake_vector(context, file.weighted, space) if file.weighted else file.array
        source = "Calibrated in the Compass and read" if file.generator else "Read"
        origin = f"{source} from {self.path.name}{which}, as a direction in {describe(space)}."
        return [Found(space, origin, self.choose(array, self.path.name, space))]
