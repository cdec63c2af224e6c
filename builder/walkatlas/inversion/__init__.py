"""Ways to find a photo's code. To add one, write its file and name it in INVERSIONS."""

from walkatlas.inversion.base import Inversion
from walkatlas.inversion.imported import Imported
from walkatlas.inversion.optimise import Optimise
from walkatlas.inversion.published import Published
from walkatlas.inversion.trained import Trained

INVERSIONS: dict[str, type[Inversion]] = {
    "optimise": Optimise,
    "encoder": Published,
    "train": Trained,
    "file": Imported,
}
