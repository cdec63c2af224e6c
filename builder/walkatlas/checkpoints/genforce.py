"""genforce's ProGAN, StyleGAN, StyleGAN2 and ADA, whose values keep TensorFlow's scaling."""

from pathlib import Path
from typing import Any

from walkatlas.checkpoints import families
from walkatlas.checkpoints.families import flipped, matrix, plane, plus_one, transposed, unbatched
from walkatlas.checkpoints.weights import Convert, Weights, first_of, tensors_in
from walkatlas.generators.base import Generator

NAME = "genforce"


def load(content: Any, path: Path) -> Generator | None:
    models = first_of(content, "models")
    weights = Weights(tensors_in(first_of(models, "generator_smooth", "generator")))
    if weights.matching(r"synthesis\.layer\d+\.noise_strength"):
        return _stylegan2(weights)
    if weights.matching(r"synthesis\.layer\d+\.apply_noise\."):
        return _stylegan1(weights)
    if weights.matching(r"layer\d+\.bias") and weights.matching(r"output\d+\."):
        return _progan(weights, Weights(tensors_in(models.get("discriminator"))))
    return None


def _outputs(weights: Weights, levels: int, prefix: str) -> float:
    """Moves a growing network's RGB layers and returns its level of detail."""
    lod = families.stored_lod(weights, f"{prefix}lod")
    families.move_outputs(weights, levels, lod, lambda i: (f"{prefix}output{i}.weight", f"{prefix}output{i}.bias"))
    return lod


def _progan(weights: Weights, discriminator: Weights) -> Generator:
    levels = weights.highest(r"layer(\d+)\.") // 2 + 1
    weights.move("dense.weight", "layer0.weight", families.dense_from_convolution)
    weights.move("dense.bias", "layer0.bias")
    # Fused layers hold [I, O, k, k], which shows only where the width changes.
    fused = any(
        weights.take(f"layer{i}.weight").shape[:1] != weights.take(f"layer{i}.bias").shape
        for i in range(2, 2 * levels, 2)
    )
    for i in range(1, 2 * levels):
        steps = [*([transposed] if fused and i % 2 == 0 else []), *families.growing_conv(i, fused)]
        weights.move(f"convs.{i - 1}.weight", f"layer{i}.weight", *steps)
        weights.move(f"convs.{i - 1}.bias", f"layer{i}.bias")
    # Nothing in the generator tells labels from the code, but the discriminator has an output for each.
    scores = "layer{}.bias".format(discriminator.highest(r"layer(\d+)\."))
    classes = len(discriminator.take(scores)) - 1 if scores in discriminator else 0
    return families.build_progan(weights, levels, _outputs(weights, levels, ""), classes, joint_norm=False)


def _mapping(weights: Weights, *bias_steps: Convert) -> None:
    for i in range(weights.highest(r"mapping\.dense(\d+)\.") + 1):
        weights.move(f"mapping.layers.{i}.weight", f"mapping.dense{i}.weight")
        weights.move(f"mapping.layers.{i}.bias", f"mapping.dense{i}.bias", *bias_steps)
    if weights.matching(r"mapping\.LabelEmbed\."):
        weights.move("mapping.embed.weight", "mapping.LabelEmbed.weight")
        weights.move("mapping.embed.bias", "mapping.LabelEmbed.bias")
    families.label_table(weights, "mapping.label_weight")
    weights.move("w_avg", "truncation.w_avg", optional=True)


def _stylegan1(weights: Weights) -> Generator:
    levels = weights.highest(r"synthesis\.layer(\d+)\.") // 2 + 1
    _mapping(weights, families.before_gain)
    weights.move("const", "synthesis.layer0.const", unbatched)
    for i in range(2 * levels):
        ours, theirs = f"convs.{i}", f"synthesis.layer{i}"
        if i:
            steps = families.growing_conv(i, families.fused_by_default(i))
            weights.move(f"{ours}.conv.weight", f"{theirs}.weight", *steps)
        weights.move(f"{ours}.bias", f"{theirs}.bias")
        weights.move(f"{ours}.affine.weight", f"{theirs}.style.weight")
        weights.move(f"{ours}.affine.bias", f"{theirs}.style.bias")
        weights.move(f"{ours}.noise_strength", f"{theirs}.apply_noise.weight")
        weights.move(f"{ours}.noise", f"{theirs}.apply_noise.noise", plane, optional=True)
    weights.expect_filter(r".*\.blur\.kernel$", [1, 2, 1])
    return families.build_stylegan1(weights, levels, _outputs(weights, levels, "synthesis."))


def _modulated(weights: Weights, ours: str, theirs: str, *steps: Convert) -> None:
    weights.move(f"{ours}.weight", f"{theirs}.weight", *steps)
    weights.move(f"{ours}.bias", f"{theirs}.bias")
    weights.move(f"{ours}.affine.weight", f"{theirs}.style.weight")
    weights.move(f"{ours}.affine.bias", f"{theirs}.style.bias", plus_one)


def _stylegan2(weights: Weights) -> Generator:
    levels = (weights.highest(r"synthesis\.layer(\d+)\.") + 1) // 2 + 1
    _mapping(weights)
    weights.move("const", "synthesis.early_layer.const", unbatched)
    for i in range(2 * levels - 1):
        ours, theirs = f"convs.{i}", f"synthesis.layer{i}"
        _modulated(weights, ours, theirs, *([flipped] if i % 2 else []))
        weights.move(f"{ours}.noise_strength", f"{theirs}.noise_strength")
        weights.move(f"{ours}.noise", f"{theirs}.noise", plane, optional=True)
    rgbs = families.rgb_levels(levels, weights.matching(r"synthesis\.output"), f"synthesis.output{levels - 1}.")
    for i, level in enumerate(rgbs):
        _modulated(weights, f"rgbs.{i}", f"synthesis.output{level}", matrix)
    weights.expect_filter(r".*\.(filter|upsample)\.kernel$", [1, 3, 3, 1])
    return families.build_stylegan2(weights, joint_norm="mapping.label_weight" in weights)
