"""BigGAN from ajbrock's BigGAN-PyTorch: a bare state dict, with its settings in a file beside it."""

import glob
import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from walkatlas.checkpoints import files
from walkatlas.checkpoints.options import Ambiguous, Stated, same_images
from walkatlas.checkpoints.weights import Convert, Mismatch, Weights, first_of, require, tensors_in
from walkatlas.generators import biggan
from walkatlas.generators.base import Generator
from walkatlas.generators.layers import fold_upsampling

NAME = "BigGAN-PyTorch"
USUAL_EPSILON = 1e-5
OTHER_EPSILON = 1e-4
"""That of weights ported from TF Hub, and pretorched-x's where it has no settings."""


def load(content: Any, path: Path, stated: Stated) -> Generator | None:
    weights = Weights(tensors_in(first_of(content, "G_ema", "G")))
    if not weights.matching(r"blocks\.\d+\.0\.bn1\."):
        return None
    if weights.matching(r"blocks\.0\.0\.conv4\."):
        raise Mismatch("it is a BigGAN-deep, which is another architecture and is not supported")
    settings = _settings(path, stated.take("training_state"))
    require(settings, norm_style="bn")
    if settings.get("G_nl") not in ("inplace_relu", "ir"):
        require(settings, G_nl="relu")
    epsilon = stated.take("bn_eps", settings.get("BN_eps"))
    generator = _build(weights.tensors, float(USUAL_EPSILON if epsilon is None else epsilon))
    if epsilon is None and not settings and not same_images(generator, _build(weights.tensors, OTHER_EPSILON)):
        raise Ambiguous(
            f"its state_dict file is not beside it, and its images differ between a BN_eps of {USUAL_EPSILON} and "
            f"one of {OTHER_EPSILON}",
            f'training_state = "state_dict.pth" or bn_eps = {USUAL_EPSILON}',
        )
    return generator


def _build(tensors: Mapping[str, Any], epsilon: float) -> Generator:
    weights = _FoldedWeights(tensors, epsilon)
    count = weights.highest(r"blocks\.(\d+)\.") + 1
    attention = [i for i in range(count) if weights.block(i)]
    weights.layer("dense", "linear")
    weights.layer("rgb", "output_layer.2")
    mean, spread = weights.statistics("output_layer.0", USUAL_EPSILON)  # The setting does not reach this one.
    weights.move("scale", "output_layer.0.gain", lambda gain: gain / spread)
    weights.move("shift", "output_layer.0.bias", lambda bias: bias - mean * weights.state["scale"])
    weights.drop(r".*\.(u[1-9]\d*|sv\d+|num_batches_tracked)$")

    condition = weights.size("blocks.0.norm1.weight", 1)
    classes, embed = condition, 0
    if weights.shared:
        weights.move("embedding", "shared.weight")
        classes, embed = weights.size("embedding"), weights.size("embedding", 1)
    chunk = condition - (embed or classes)
    channels = [weights.size(f"blocks.{i}.norm1.bias") // 2 for i in range(count)] + [weights.size("scale")]
    shape = biggan.Shape(
        z_dim=chunk * (count + 1) or weights.size("dense.weight", 1),
        classes=classes,
        embed=embed,
        chunk=chunk,
        channels=channels,
        attention=attention,
        first_size=math.isqrt(weights.size("dense.bias") // channels[0]),
        colours=weights.size("rgb.bias"),
    )
    return weights.build(biggan.BigGAN, shape)


def _settings(path: Path, named: str | None) -> dict[str, Any]:
    """The config in the file that is `named`, or else in the one beside the checkpoint."""
    if named:
        config = first_of(files.read(named), "config")
        if not isinstance(config, dict) or "BN_eps" not in config:
            raise Ambiguous(f"{named} holds no config with a BN_eps", 'training_state = "state_dict.pth"')
        return config
    # Published copies end in a checksum, which differs between G_ema*.pth and state_dict*.pth.
    parts = re.fullmatch(r"(.*_|)G(?:_ema)?(_.*?|)(-[0-9a-f]{8})?\.pth", path.name)
    if parts is None:
        return {}
    pattern = glob.escape(f"{parts[1]}state_dict{parts[2]}") + ("-*.pth" if parts[3] else ".pth")
    siblings = sorted(path.parent.glob(pattern))
    return dict(first_of(files.read(siblings[0]), "config")) if siblings else {}


class _FoldedWeights(Weights):
    """Folds spectral norms and batch statistics into the weights as it moves them."""

    def __init__(self, tensors: Mapping[str, Any], epsilon: float) -> None:
        super().__init__(tensors)
        self.epsilon = epsilon
        self.spectral = bool(self.matching(r".*\.u0$"))
        self.shared = bool(self.matching(r"shared\.weight|.*\.gain\.u0$"))

    def normalised(self, theirs: str) -> Convert:
        """Divides by the largest singular value, estimated by a power iteration from the stored vector."""
        if not self.spectral:
            return torch.clone
        left = self.take(f"{theirs}.u0").double()

        def divide(weight: Tensor) -> Tensor:
            # Summed in double precision, so that every machine rounds to the same weights.
            matrix = weight.flatten(1).double()
            return weight / (F.normalize(left @ matrix) @ matrix.T).norm().float()

        return divide

    def layer(self, ours: str, theirs: str, *steps: Convert, bias: bool = True) -> None:
        self.move(f"{ours}.weight", f"{theirs}.weight", self.normalised(theirs), *steps)
        if bias:
            self.move(f"{ours}.bias", f"{theirs}.bias")

    def statistics(self, theirs: str, epsilon: float) -> tuple[Tensor, Tensor]:
        """A batch normalisation's mean and standard deviation, each [C], from any of its three kinds."""
        stem, count = f"{theirs}.stored", 1.0
        if self.matching(r".*\.bn\.running_"):
            stem = f"{theirs}.bn.running"
        elif self.matching(r".*\.bn\.stored_"):
            # Standing statistics are saved as sums over that many batches.
            stem, count = f"{theirs}.bn.stored", max(float(self.take(f"{theirs}.bn.accumulation_counter")), 1)
        return self.take(f"{stem}_mean") / count, (self.take(f"{stem}_var") / count + epsilon).sqrt()

    def norm(self, ours: str, theirs: str) -> None:
        """(x − mean) / spread × (1 + gain c) + bias c is x × scale + shift, both linear in condition c."""
        mean, spread = self.statistics(theirs, self.epsilon)
        gain_step, bias_step = (
            self.normalised(f"{theirs}.{part}") if self.shared else torch.t for part in ("gain", "bias")
        )
        self.move(f"{ours}.weight", f"{theirs}.gain.weight", gain_step, lambda gain: gain / spread[:, None])
        scale = self.state[f"{ours}.weight"]
        self.move(
            f"{ours}.weight",
            f"{theirs}.bias.weight",
            bias_step,
            lambda bias: torch.cat([scale, bias - mean[:, None] * scale]),
        )
        self.state[f"{ours}.bias"] = torch.cat([1 / spread, -mean / spread])

    def block(self, index: int) -> bool:
        """Moves one block, and says whether it ends in attention."""
        ours = f"blocks.{index}"
        self.norm(f"{ours}.norm1", f"{ours}.0.bn1")
        self.norm(f"{ours}.norm2", f"{ours}.0.bn2")
        self.layer(f"{ours}.conv1", f"{ours}.0.conv1", fold_upsampling)
        self.layer(f"{ours}.conv2", f"{ours}.0.conv2")
        self.layer(f"{ours}.shortcut", f"{ours}.0.conv_sc")
        if not self.matching(rf"blocks\.{index}\.1\."):
            return False
        for role, name in (("query", "theta"), ("key", "phi"), ("value", "g")):
            self.layer(f"{ours}.attention.{role}", f"{ours}.1.{name}", bias=False)
        gamma = self.take(f"{ours}.1.gamma")
        self.layer(f"{ours}.attention.out", f"{ours}.1.o", lambda weight: weight * gamma, bias=False)
        return True
