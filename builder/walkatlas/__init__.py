"""walkatlas turns an image generator and some latent directions into a static site that shows what they do."""

import importlib
from typing import TYPE_CHECKING, Any

from walkatlas.build import build
from walkatlas.errors import WalkatlasError, WalkatlasWarning

if TYPE_CHECKING:
    from walkatlas.checkpoints import load_generator
    from walkatlas.publish.site import open_site
    from walkatlas.supplied.building import build_from_arrays
    from walkatlas.supplied.walks import Walks

__all__ = ["WalkatlasError", "WalkatlasWarning", "Walks", "build", "build_from_arrays", "load_generator", "open_site"]

_HOMES = {
    "Walks": "supplied.walks",
    "build_from_arrays": "supplied.building",
    "load_generator": "checkpoints",
    "open_site": "publish.site",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` and reading a site never wait for torch.
    if name not in _HOMES:
        raise AttributeError(f"module 'walkatlas' has no attribute {name!r}")
    return getattr(importlib.import_module(f"walkatlas.{_HOMES[name]}"), name)
