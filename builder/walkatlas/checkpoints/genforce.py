"""genforce's ProGAN, StyleGAN, StyleGAN2 and ADA, whose values keep TensorFlow's scaling."""

import math
import re
from pathlib import Path
from typing import Any

from walkatlas.checkpoints import families
from walkatlas.checkpoints.families import flipped, matrix, plane, plus_one, transposed, unbatched
from walkatlas.checkpoints.options import Ambiguous, Stated
from walkatlas.checkpoints.weights import Convert, Weights, first_of, tensors_in
from walkatlas.generators.base import Generator
from walkatlas.generators.layers import GAIN

NAME = "genforce"
SCALED = r"(synthesis\.|mapping\.)?((layer|output)\d+(\.style)?|dense\d+|LabelEmbed)\.weight$"
"""The weights that an equalised learning rate scales at run time."""
UNSCALED_SPREAD, SCALED_SPREAD = 0.35, 0.7
"""Convolutions start with a spread of 1 under an equalised learning rate, and of about 1 / √fan-in without."""
SMALLEST_USUAL_CODE = 64


def load(content: Any, path: Path, stated: Stated) -> Generator | None:
    models = first_of(content, "models")
    weights = Weights(tensors_in(first_of(models, "generator_smooth", "generator")))
    if weights.matching(r"synthesis\.layer\d+\.noise_strength"):
        return _stylegan2(_with_wscale(weights, stated, 1), stated)
    if weights.matching(r"synthesis\.layer\d+\.apply_noise\."):
        return _stylegan1(_with_wscale(weights, stated, GAIN), stated)
    if weights.matching(r"layer\d+\.bias") and weights.matching(r"output\d+\."):
        return _progan(_with_wscale(weights, stated, GAIN), Weights(tensors_in(models.get("discriminator"))), stated)
    return None


def _uses_wscale(weights: Weights, stated: Stated) -> bool:
    if (choice := stated.take("use_wscale")) is not None:
        return bool(choice)
    kernels = [weights.take(name) for name in weights.matching(r"(synthesis\.)?layer\d+\.weight$")]
    spread = families.spread_of(kernels)
    if UNSCALED_SPREAD < spread < SCALED_SPREAD:
        raise Ambiguous(
            f"its convolutions' spread of {spread:.2g} does not show whether it has an equalised learning rate",
            "use_wscale = false",
        )
    return spread >= SCALED_SPREAD


def _with_wscale(weights: Weights, stated: Stated, gain: float) -> Weights:
    """The weights as an equalised learning rate stores them. Styles and RGB layers have no `gain`."""
    if _uses_wscale(weights, stated):
        return weights
    tensors = dict(weights.tensors)
    for name in weights.matching(SCALED):
        weight, outputs = weights.take(name), len(weights.take(name.removesuffix("weight") + "bias"))
        own_gain = 1 if re.search(r"output|style", name) else gain
        tensors[name] = weight * (math.sqrt(weight.numel() / outputs) / own_gain)
    return Weights(tensors)


def _outputs(weights: Weights, levels: int, prefix: str) -> float:
    """Moves a growing network's RGB layers and returns its level of detail."""
    lod = families.stored_lod(weights, f"{prefix}lod")
    names = [(f"{prefix}output{i}.weight", f"{prefix}output{i}.bias") for i in range(levels)]
    families.move_outputs(weights, lod, names)
    return lod


def _progan(weights: Weights, discriminator: Weights, stated: Stated) -> Generator:
    levels = weights.highest(r"layer(\d+)\.") // 2 + 1
    weights.move_layer("dense", "layer0.", families.dense_from_convolution)
    # Fused layers hold [I, O, k, k], which shows only where the width changes.
    inputs_first = any(
        weights.take(f"layer{i}.weight").shape[:1] != weights.take(f"layer{i}.bias").shape
        for i in range(2, 2 * levels, 2)
    )
    fused = stated.take("fused_scale", inputs_first)
    for i in range(1, 2 * levels):
        steps = [*([transposed] if fused and i % 2 == 0 else []), *families.growing_conv(i, fused)]
        weights.move_layer(f"convs.{i - 1}", f"layer{i}.", *steps)
    classes = _progan_classes(weights.size("dense.weight", 1), discriminator, stated)
    lod, tanh = _outputs(weights, levels, ""), stated.take("final_tanh", False)
    return families.build_progan(weights, levels, lod, classes, joint_norm=False, tanh=tanh)


def _progan_classes(inputs: int, discriminator: Weights, stated: Stated) -> int:
    """Nothing in the generator tells labels from the code, but the discriminator has an output for each."""
    if (classes := stated.take("label_size")) is not None:
        if classes >= inputs:
            raise Ambiguous(f"its {inputs} inputs leave no room for a code beside {classes} classes", "label_size = 0")
        return int(classes)
    scores = "layer{}.bias".format(discriminator.highest(r"layer(\d+)\."))
    if scores in discriminator:
        return len(discriminator.take(scores)) - 1
    beyond = inputs - (1 << inputs.bit_length() - 1)  # Codes nearly always have a power of two of dimensions.
    if beyond and inputs > SMALLEST_USUAL_CODE:
        raise Ambiguous(
            f"without its discriminator nothing says how many of its {inputs} inputs are class labels",
            f"label_size = {beyond} or label_size = 0",
        )
    return 0


def _mapping(weights: Weights, *bias_steps: Convert) -> None:
    for i in range(weights.highest(r"mapping\.dense(\d+)\.") + 1):
        weights.move_layer(f"mapping.layers.{i}", f"mapping.dense{i}.", bias=bias_steps)
    if weights.matching(r"mapping\.LabelEmbed\."):
        weights.move_layer("mapping.embed", "mapping.LabelEmbed.")
    families.move_label_table(weights, "mapping.label_weight")
    weights.move("w_avg", "truncation.w_avg", optional=True)


def _stylegan1(weights: Weights, stated: Stated) -> Generator:
    levels = weights.highest(r"synthesis\.layer(\d+)\.") // 2 + 1
    _mapping(weights, families.before_gain)
    weights.move("const", "synthesis.layer0.const", unbatched)
    for i in range(2 * levels):
        ours, theirs = f"convs.{i}", f"synthesis.layer{i}"
        if i:
            steps = families.growing_conv(i, stated.take("fused_scale", families.fused_by_default(i)))
            weights.move(f"{ours}.conv.weight", f"{theirs}.weight", *steps)
        weights.move(f"{ours}.bias", f"{theirs}.bias")
        weights.move_layer(f"{ours}.affine", f"{theirs}.style.")
        weights.move(f"{ours}.noise_strength", f"{theirs}.apply_noise.weight")
        weights.move(f"{ours}.noise", f"{theirs}.apply_noise.noise", plane, optional=True)
    weights.expect_filter(r".*\.blur\.kernel$", [1, 2, 1])
    lod, lr = _outputs(weights, levels, "synthesis."), families.unrecorded_lr(weights, stated)
    return families.build_stylegan1(weights, levels, lod, lr, stated.take("final_tanh", False))


def _stylegan2(weights: Weights, stated: Stated) -> Generator:
    levels = (weights.highest(r"synthesis\.layer(\d+)\.") + 1) // 2 + 1
    _mapping(weights)
    weights.move("const", "synthesis.early_layer.const", unbatched)
    for i in range(2 * levels - 1):
        ours, theirs = f"convs.{i}", f"synthesis.layer{i}"
        weights.move_layer(ours, f"{theirs}.", *([flipped] if i % 2 else []))
        weights.move_layer(f"{ours}.affine", f"{theirs}.style.", bias=[plus_one])
        weights.move(f"{ours}.noise_strength", f"{theirs}.noise_strength")
        weights.move(f"{ours}.noise", f"{theirs}.noise", plane, optional=True)
    rgbs = families.rgb_levels(levels, weights.matching(r"synthesis\.output"), f"synthesis.output{levels - 1}.")
    for i, level in enumerate(rgbs):
        weights.move_layer(f"rgbs.{i}", f"synthesis.output{level}.", matrix)
        weights.move_layer(f"rgbs.{i}.affine", f"synthesis.output{level}.style.", bias=[plus_one])
    weights.expect_filter(r".*\.(filter|upsample)\.kernel$", [1, 3, 3, 1])
    lr, clamp = families.unrecorded_lr(weights, stated), families.stated_clamp(stated)
    tanh = stated.take("final_tanh", False)
    return families.build_stylegan2(weights, lr, clamp, joint_norm="mapping.label_weight" in weights, tanh=tanh)
