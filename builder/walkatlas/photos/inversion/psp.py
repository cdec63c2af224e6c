"""The encoders of pSp (Richardson et al. 2021), e4e (Tov et al. 2021) and ReStyle (Alaluf et al. 2021).

They are run straight from a checkpoint's tensors, which give every width.
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from walkatlas.checkpoints.weights import Mismatch

SIDE = 256
IR_UNITS, IR_STRIDED = 24, (0, 3, 7, 21)
RESNET_UNITS = 16
LATERALS = {3: ("latlayer1", 20), 7: ("latlayer2", 6)}
"""From which head on the pyramid adds each lateral layer, and the unit that the layer reads."""


class Kind(NamedTuple):
    name: str
    resnet: bool
    pyramid: bool
    progressive: bool
    """Whether heads after the first give offsets from it. The tensors cannot tell."""


KINDS = {
    "GradualStyleEncoder": Kind("pSp", False, True, False),
    "Encoder4Editing": Kind("e4e", False, True, True),
    "BackboneEncoder": Kind("ReStyle-pSp", False, False, False),
    "ResNetBackboneEncoder": Kind("ReStyle-pSp", True, False, False),
    "ProgressiveBackboneEncoder": Kind("ReStyle-e4e", False, False, True),
    "ResNetProgressiveBackboneEncoder": Kind("ReStyle-e4e", True, False, True),
}


class PspEncoder:
    """Images [N, 3, 256, 256], with three more channels for ReStyle, to [N, heads, D]."""

    def __init__(self, kind: Kind, tensors: dict[str, Tensor]) -> None:
        self.kind, self.tensors = kind, tensors
        self.heads = sum(name.startswith("styles.") and name.endswith(".linear.weight") for name in tensors)
        self.refines = self._tensor("conv1.weight" if kind.resnet else "input_layer.0.weight").shape[1] == 6

    def __call__(self, images: Tensor) -> Tensor:
        units = self._resnet(images) if self.kind.resnet else self._ir_se(images)
        x, rows = units[max(units)], []
        for head in range(self.heads):
            if self.kind.pyramid and head in LATERALS:
                layer, unit = LATERALS[head]
                lateral = self._conv(layer, units[unit], bias=True)
                x = lateral + F.interpolate(x, lateral.shape[2:], mode="bilinear", align_corners=True)
            rows.append(self._head(f"styles.{head}", x))
        if self.kind.progressive:
            rows[1:] = [rows[0] + row for row in rows[1:]]
        return torch.stack(rows, dim=1)

    def _tensor(self, name: str) -> Tensor:
        if name not in self.tensors:
            raise Mismatch(f"the tensor encoder.{name} is missing")
        return self.tensors[name]

    def _conv(self, name: str, x: Tensor, stride: int = 1, bias: bool = False) -> Tensor:
        weight = self._tensor(f"{name}.weight")
        return F.conv2d(x, weight, self._tensor(f"{name}.bias") if bias else None, stride, weight.shape[2] // 2)

    def _norm(self, name: str, x: Tensor) -> Tensor:
        parts = ("running_mean", "running_var", "weight", "bias")
        mean, variance, weight, bias = (self._tensor(f"{name}.{part}") for part in parts)
        return F.batch_norm(x, mean, variance, weight, bias)

    def _prelu(self, name: str, x: Tensor) -> Tensor:
        return F.prelu(x, self._tensor(f"{name}.weight"))

    def _ir_se(self, x: Tensor) -> dict[int, Tensor]:
        """The outputs of the last unit and of those that the pyramid reads."""
        x = self._prelu("input_layer.2", self._norm("input_layer.1", self._conv("input_layer.0", x)))
        kept = {}
        for unit in range(IR_UNITS):
            path, shortcut, stride = f"body.{unit}.res_layer", f"body.{unit}.shortcut_layer", 1 + (unit in IR_STRIDED)
            y = self._prelu(f"{path}.2", self._conv(f"{path}.1", self._norm(f"{path}.0", x)))
            y = self._norm(f"{path}.4", self._conv(f"{path}.3", y, stride))
            gate = self._conv(f"{path}.5.fc2", self._conv(f"{path}.5.fc1", y.mean((2, 3), keepdim=True)).relu())
            if x.shape[1] == y.shape[1]:
                x = x[:, :, ::stride, ::stride]
            else:
                x = self._norm(f"{shortcut}.1", self._conv(f"{shortcut}.0", x, stride))
            x = x + y * gate.sigmoid()
            if unit in (IR_UNITS - 1, *(read for _, read in LATERALS.values())):
                kept[unit] = x
        return kept

    def _resnet(self, x: Tensor) -> dict[int, Tensor]:
        x = self._prelu("relu", self._norm("bn1", self._conv("conv1", x, 2)))
        for unit in range(RESNET_UNITS):
            name = f"body.{unit}"
            widens = len(self._tensor(f"{name}.conv1.weight")) != x.shape[1]
            y = self._norm(f"{name}.bn1", self._conv(f"{name}.conv1", x, 1 + widens)).relu()
            y = self._norm(f"{name}.bn2", self._conv(f"{name}.conv2", y))
            if widens:
                x = self._norm(f"{name}.downsample.1", self._conv(f"{name}.downsample.0", x, 2))
            x = (y + x).relu()
        return {RESNET_UNITS - 1: x}

    def _head(self, name: str, x: Tensor) -> Tensor:
        for halving in range(int(math.log2(x.shape[3]))):
            x = F.leaky_relu(self._conv(f"{name}.convs.{2 * halving}", x, 2, bias=True), 0.01)
        weight = self._tensor(f"{name}.linear.weight")
        return F.linear(x.flatten(1), weight / math.sqrt(weight.shape[1]), self._tensor(f"{name}.linear.bias"))
