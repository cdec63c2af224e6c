"""What `[photos]` asks of the rest of the config, and the defaults that it brings."""

from typing import TYPE_CHECKING

from walkatlas.attributes import fold
from walkatlas.config.fields import distinct
from walkatlas.config.sections import MOST_IN_GRID
from walkatlas.directions.walks import FromWalks
from walkatlas.errors import WalkatlasError, suggest
from walkatlas.photos.inversion.optimise import Optimise
from walkatlas.photos.metadata import Metadata, dimensions_among

if TYPE_CHECKING:
    from walkatlas.config.study import Config


def settle_photos(config: "Config") -> None:
    photos, dimensions = config.photos, dimensions_among(config.directions)
    if dimensions and not (photos and photos.table):
        raise WalkatlasError(f'direction "{dimensions[0].name}" needs a [photos] section with a folder and a table.')
    if photos is None:
        if config.inversions:
            raise WalkatlasError("[[inversions]] needs a [photos] section that names their folder.")
        return
    config.inversions = config.inversions or [Optimise(name="Optimisation", method="optimise")]
    names = distinct([fold(inversion.name) for inversion in config.inversions])
    for each in dimensions:
        if each.inversion and fold(each.inversion) not in names:
            hint = suggest(each.inversion, (inversion.name for inversion in config.inversions))
            raise WalkatlasError(f'direction "{each.name}": no inversion is called "{each.inversion}". {hint}')
    _check_orthogonal(dimensions, photos.orthogonal)
    if photos.walk:
        _walk_from_photos(config)
    if "sliders" not in config.model_fields_set and config.pictures.walks != 0:
        config.sliders.directions = [each.name for each in dimensions[:MOST_IN_GRID]]


def _check_orthogonal(dimensions: list[Metadata], names: list[str]) -> None:
    by_name = {fold(each.name): each for each in dimensions}
    for name in names:
        if fold(name) not in by_name:
            hint = suggest(name, (each.name for each in dimensions))
            raise WalkatlasError(f'photos.orthogonal: no metadata direction is called "{name}". {hint}')
    for each in (by_name[name] for name in distinct(list(map(fold, names)))):
        if each.orthogonal_to:
            raise WalkatlasError(f'photos.orthogonal: "{each.name}" also has orthogonal_to. Use one or the other.')


def _walk_from_photos(config: "Config") -> None:
    walks = config.walks
    if stray := walks.model_fields_set & {"codes", "seed"}:
        raise WalkatlasError(f"walks.{min(stray)} does not go with photos.walk, which supplies the codes. Remove one.")
    centres = {entry.centre for entry in config.directions}
    if "centre" in walks.model_fields_set:
        centres.add(walks.centre)
    if other := centres - {None, "code"}:
        raise WalkatlasError(f'a walk from a photo is centred on its own code. Remove centre = "{other.pop()}".')
    if stored := [entry.name for entry in config.directions if isinstance(entry, FromWalks)]:
        raise WalkatlasError(f'direction "{stored[0]}" has walks of its own, which cannot start from photos.')
    walks.centre = "code"
