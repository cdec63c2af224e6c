"""Ways to find a photo's code. To add one, write its file and name it in INVERSIONS."""

from walkatlas.photos.inversion.base import Inversion
from walkatlas.photos.inversion.imported import Imported
from walkatlas.photos.inversion.optimise import Optimise
from walkatlas.photos.inversion.published import Published
from walkatlas.photos.inversion.trained import Trained

INVERSIONS: dict[str, type[Inversion]] = {
    "optimise": Optimise,
    "encoder": Published,
    "train": Trained,
    "file": Imported,
}
