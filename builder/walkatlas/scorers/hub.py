"""Loading a Hugging Face model, by name or from a folder. No code that comes with one is ever run."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from walkatlas.errors import WalkatlasError
from walkatlas.files import read_text


def public_name(model: str) -> str:
    """What the page may say: a folder's path is private."""
    return Path(model).name if Path(model).is_absolute() else model


@contextmanager
def _loading(model: str) -> Iterator[None]:
    try:
        yield
    except WalkatlasError:
        raise
    except Exception as error:
        reason = " ".join(str(error).split())[:400]
        raise WalkatlasError(
            f"The model {model} could not be loaded. Check its name and the network, or name a folder that holds it. "
            f"The cause: {reason}"
        ) from error


def read_model_config(model: str) -> dict[str, Any]:
    from huggingface_hub import hf_hub_download

    with _loading(model):
        path = Path(model) / "config.json" if Path(model).is_absolute() else hf_hub_download(model, "config.json")
        return json.loads(read_text(Path(path)))


def load_part(model: str, auto_class: str, **options: Any) -> Any:
    """`transformers.<auto_class>.from_pretrained(model)`."""
    try:
        import transformers
    except ImportError:
        raise WalkatlasError(
            f"The model {model} needs walkatlas's hf extra. To add it: pip install transformers sentencepiece protobuf"
        ) from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with _loading(model):
        return getattr(transformers, auto_class).from_pretrained(model, trust_remote_code=False, **options)


def load_network(model: str, auto_class: str, optional: tuple[str, ...] = ()) -> Any:
    """The model in float32. Left to itself, transformers would fill any missing weights at random."""
    network, report = load_part(model, auto_class, dtype=torch.float32, output_loading_info=True)
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith(optional)):
        raise WalkatlasError(f"The model {model} has no weights for {missing[0]}, so it was not trained for this use.")
    return network.eval()
