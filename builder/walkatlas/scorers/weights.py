"""A user's weight files: which attribute each belongs to, and loading one."""

import os
import re
from pathlib import Path

from torch import Tensor, nn

from walkatlas.attributes import fold
from walkatlas.checkpoints.files import read
from walkatlas.errors import WalkatlasError

WRAPPERS = ("state_dict", "model_state_dict", "model", "net")
"""Where training scripts put the weights in a checkpoint."""


def _words(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", fold(text))) + " "


def _numbered(paths: list[str]) -> bool:
    """Whether the first thing to tell the paths apart is a number, or a lone letter."""
    start = len(re.sub(r"\d+$", "", os.path.commonprefix(paths)))  # noqa: RUF071 (by letters, not by folders)
    return all(re.match(r"\d|\w\b", path[start:]) for path in paths)


def in_order_of(attributes: list[str], files: list[Path], listed: bool = True) -> list[Path]:
    """The files in the order of the attributes that their paths name or, where none says otherwise, as given.

    Files that a pattern found are not `listed`: their order is the alphabet's, unless they are numbered.
    """
    shared = os.path.commonpath([file.absolute().parent for file in files])
    paths = [_words(str(file.absolute().relative_to(shared).with_suffix(""))) for file in files]
    # The longest name comes first, so that "No beard" is not taken for "Beard".
    telling = sorted(attributes, key=len, reverse=True)
    named = [next((name for name in telling if _words(name) in path), None) for path in paths]
    if len(files) == len(attributes) and set(named) == set(attributes):
        return [files[named.index(name)] for name in attributes]
    each = len(attributes) // len(files)
    for at, name in enumerate(named):
        if name is not None and name not in attributes[at * each : (at + 1) * each]:
            raise WalkatlasError(
                f'taken in order, {files[at]} would score "{attributes[at * each]}", but its name says "{name}". '
                "List the weight files in the order of the attributes."
            )
    if not listed and named.count(None) > 1 and not _numbered(paths):
        at = named.index(None)
        raise WalkatlasError(
            f'only the alphabet says that {files[at]} scores "{attributes[at * each]}". '
            "Give weights as a list of files, in the order of the attributes."
        )
    return files


def load_weights(network: nn.Module, path: Path) -> nn.Module:
    """Loads a file of weights, as data, into a network."""
    state = read(path)
    if isinstance(state, dict):
        state = next((state[key] for key in WRAPPERS if isinstance(state.get(key), dict)), state)
    if not isinstance(state, dict) or not all(isinstance(value, Tensor) for value in state.values()):
        raise WalkatlasError(f"{path} is not a state dict. Save the weights with torch.save(model.state_dict(), path).")
    if not any(key.startswith("module.") for key in network.state_dict()):
        state = {key.removeprefix("module."): value for key, value in state.items()}  # Saved from DataParallel.
    try:
        network.load_state_dict(state)
    except RuntimeError as error:
        raise WalkatlasError(f"{path} does not fit the network that the factory made. {error}") from None
    return network
