"""Reading data files safely, and generators from checkpoints and back."""

from walkatlas.checkpoints.formats import NotAGenerator, load_generator
from walkatlas.checkpoints.native import save_generator

__all__ = ["NotAGenerator", "load_generator", "save_generator"]
