"""A direction that was found elsewhere."""

import re
from typing import Any

import numpy as np
from pydantic import Field

from walkatlas.directions.base import Found, Method, describe
from walkatlas.directions.formats import DirectionFile, read_directions, repeats
from walkatlas.directions.saved import generator_identity
from walkatlas.directions.walks import FromWalks
from walkatlas.directions.weighted import check_weighted, remake_vector
from walkatlas.errors import WalkatlasError
from walkatlas.render.spaces import Space
from walkatlas.schema import File, Section
from walkatlas.study.study import Study


def _space_in_name(file_name: str) -> str | None:
    """InterFaceGAN marks its boundaries in W by their names alone."""
    if re.match(r"stylegan_.*_w_.*boundary", file_name):
        return "w"
    published = r"(pggan_celebahq|stylegan_celebahq|stylegan_ffhq)_.*boundary"
    return "z" if re.match(published, file_name) else None


class FromFile(Method):
    path: File
    """A .npy, .npz, .pt, .pkl or .safetensors file, or a .json file from the Compass. `space` is required unless
    the file records it; `w+` says that its rows are the layers of one direction."""
    key: str | None = Field(None, coerce_numbers_to_str=True)
    """In a file of named arrays, the one that is the direction, or has one in each row."""
    index: int | None = Field(None, ge=0)
    """Which of the file's directions, counting from 0."""

    @classmethod
    def schema_for(cls, entry: dict[str, Any]) -> type[Section]:
        return FromWalks if "walks" in entry else cls

    def check(self, study: Study) -> Space:
        file, generator = read_directions(self.path, self.key), study.model.generator
        if file.generator and file.generator != (own := generator_identity(generator)):
            raise WalkatlasError(
                f"{self.path.name} was made with another generator ({file.generator}), and would mean nothing in "
                f"this one ({own}). Use the weights that it was made with, or calibrate it again on this study's site."
            )
        declared = "w" if self._per_layer else self.space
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
        layers = self.layers or (file.layers if generator.num_ws or (file.layers and file.layers[0]) else None)
        if not self.layers and layers and max(layers) >= generator.num_ws:
            raise WalkatlasError(
                f"{self.path.name} edits layers {min(layers)} to {max(layers)}, and the generator has "
                f"{generator.num_ws} layers of W. The file probably belongs to another model; if not, set layers."
            )
        space = study.model.space(name, layers)
        if file.weighted:
            check_weighted(study, file.weighted)
        else:
            self._vector(file, space)
        return space

    def find(self, study: Study, space: Space) -> list[Found]:
        which = "" if self.key is None else f", entry {self.key}"
        which += "" if self.index is None else f", number {self.index}"
        file = read_directions(self.path, self.key)
        if file.weighted:
            file.array = remake_vector(study, file.weighted, space)
        source = "Calibrated in the Compass and read" if file.generator else "Read"
        origin = f"{source} from {self.path.name}{which}, as a direction in {describe(space)}."
        return [Found(space, origin, self._vector(file, space))]

    @property
    def _per_layer(self) -> bool:
        return (self.space or "").lower() == "w+"

    def _vector(self, file: DirectionFile, space: Space) -> np.ndarray:
        """The chosen direction, [1, D] or [L, D]."""
        name, layers = self.path.name, space.model.generator.num_ws
        directions = self._stack(file.array, space)
        if self.index is None and len(directions) > 1:
            either = (
                ' or, if its rows are the layers of one direction, space = "w+"'
                if file.array.ndim == 2 and space.name == "w"
                else ""
            )
            counts = f" The generator has {layers} layers." if either else ""
            raise WalkatlasError(
                f"{name} holds {len(directions)} directions. Set index = 0 to {len(directions) - 1}{either}.{counts}"
            )
        if (self.index or 0) >= len(directions):
            raise WalkatlasError(f"{name} has no index {self.index}: it holds {len(directions)}, counted from 0.")
        vector = directions[self.index or 0]
        if len(vector) > 1 and space.name != "w":
            raise WalkatlasError(
                f'{name} has {len(vector)} rows, as a direction in W+ has, but space is "{space.name}".'
            )
        if len(vector) not in (1, layers):
            raise WalkatlasError(
                f"{name} has {len(vector)} layers, and the generator has {layers}. The file probably belongs to "
                "another model; if not, save one of its rows alone."
            )
        if not vector.any():
            raise WalkatlasError(f"{name} is all zeros, so there is nowhere to walk.")
        return vector[:1] if repeats(vector) else vector

    def _stack(self, array: np.ndarray, space: Space) -> np.ndarray:
        """The file's directions [C, R, D]."""
        size = space.size
        if array.size == size:
            return array.reshape(1, 1, size)
        layers, hint = space.model.generator.num_ws, ""
        if space.name == "w" and array.size == array.shape[-1] and array.size % size == 0:
            rows = array.reshape(-1, size)
            if len(rows) == layers and (self._per_layer or repeats(rows)):
                return rows[None]
            remedy = 'set space = "w+"' if len(rows) == layers else f"the generator has {layers}"
            hint = f" If it is {len(rows)} layers end to end, {remedy}."
        if array.shape[-1] != size or array.ndim > 3:
            raise WalkatlasError(
                f"{self.path.name} has shape {list(array.shape)}, but {describe(space)} has {size} dimensions here. "
                f"The file probably belongs to another model or another space.{hint}"
            )
        if array.ndim == 3:
            return array
        return array[None] if self._per_layer or (self.index is None and repeats(array)) else array[:, None]
