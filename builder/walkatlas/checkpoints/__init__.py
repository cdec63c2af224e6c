"""Generators from checkpoint files, and back."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from walkatlas.checkpoints.formats import NotAGenerator, load_generator
    from walkatlas.checkpoints.native import save_generator

__all__ = ["NotAGenerator", "load_generator", "save_generator"]


def __getattr__(name: str) -> Any:
    """Imports torch late, so that checking a download does not wait for it."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{'native' if name == 'save_generator' else 'formats'}"), name)
