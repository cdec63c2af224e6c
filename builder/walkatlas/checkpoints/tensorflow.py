"""Pickles of NVlabs' TensorFlow code: ProGAN, StyleGAN, StyleGAN2 and its ADA release."""

from pathlib import Path
from typing import Any

from walkatlas.checkpoints import families
from walkatlas.checkpoints.families import flipped, from_tensorflow, matrix, plane, plus_one, transposed, unbatched
from walkatlas.checkpoints.options import Stated, refuse_fork_options
from walkatlas.checkpoints.stand_ins import StandIn
from walkatlas.checkpoints.weights import Convert, Mismatch, Weights, first_of, require, tensors_in
from walkatlas.generators.base import Generator
from walkatlas.generators.layers import GAIN

NAME = "NVlabs TensorFlow"

Settings = dict[str, Any]


def load(content: Any, path: Path, stated: Stated) -> Generator | None:
    # A snapshot is the training generator, the discriminator and the averaged generator.
    network = content[-1] if isinstance(content, tuple | list) and content else first_of(content, "Gs", "G")
    if not isinstance(network, StandIn) or network.kind != "Network":
        return None
    if "variables" not in network:
        raise Mismatch("it has no list of variables: ProGAN's older Theano pickles are not supported")
    tensors: dict[str, Any] = {}
    settings: Settings = {}
    source = ""
    for part in [*network.get("components", {}).values(), network]:
        tensors |= tensors_in(dict(part["variables"]))
        settings |= part["static_kwargs"]
        source += f"{part.get('build_module_src')}\n"
    refuse_fork_options(settings, source, stated)
    weights = Weights(tensors)
    if weights.matching(r".*/mod_weight"):
        return _stylegan2(weights, settings)
    if weights.matching(r"Dense0/|.*/StyleMod/"):
        return _stylegan1(weights, settings)
    return _progan(weights, settings) if weights.matching(r"ToRGB_lod") else None


def _levels(weights: Weights) -> int:
    return families.levels_up_to(weights.highest(r"(\d+)x\d+/"))


def _scope(index: int) -> str:
    """The scope of a layer after the first, counting two at each size."""
    size = 4 << index // 2
    return f"{size}x{size}/{'Conv' if index == 1 else 'Conv1' if index % 2 else 'Conv0_up'}"


def _outputs(weights: Weights, levels: int, settings: Settings) -> float:
    """Moves a growing network's RGB layers and returns its level of detail."""
    lod = families.stored_lod(weights, "lod")
    lod = 0.0 if settings.get("structure") == "fixed" else lod
    names = [(f"ToRGB_lod{i}/weight", f"ToRGB_lod{i}/bias") for i in reversed(range(levels))]
    families.move_outputs(weights, lod, names, from_tensorflow)
    return lod


def _mapping(weights: Weights, settings: Settings, *bias_steps: Convert) -> float:
    """Moves the mapping network and returns its learning-rate multiplier."""
    require(settings, mapping_nonlinearity="lrelu", nonlinearity="lrelu", normalize_latents=True)
    for i in range(weights.highest(r"Dense(\d+)/") + 1):
        weights.move_layer(f"mapping.layers.{i}", f"Dense{i}/", transposed, bias=bias_steps)
    if settings.get("label_size") and not weights.matching("Label"):
        raise Mismatch("the tensor LabelConcat/weight or LabelEmbed/weight is missing")
    if weights.matching("LabelEmbed/"):
        weights.move_layer("mapping.embed", "LabelEmbed/", transposed)
    families.move_label_table(weights, "LabelConcat/weight")
    weights.move("w_avg", "dlatent_avg", optional=True)
    return settings.get("mapping_lrmul", families.USUAL_MAPPING_LR)


def _progan(weights: Weights, settings: Settings) -> Generator:
    require(settings, normalize_latents=True, use_wscale=True, use_pixelnorm=True, use_leakyrelu=True)
    require(settings, pixelnorm_epsilon=1e-8)
    levels, fused = _levels(weights), bool(weights.matching(r".*/Conv0_up/"))
    weights.move_layer("dense", "4x4/Dense/", transposed, families.equalised(GAIN / 4))
    for i in range(1, 2 * levels):
        scope = _scope(i) if fused else _scope(i).removesuffix("_up")
        steps = [from_tensorflow, *([transposed] if scope.endswith("_up") else [])]
        weights.move_layer(f"convs.{i - 1}", f"{scope}/", *steps, *families.growing_conv(i, fused))
    lod = _outputs(weights, levels, settings)
    return families.build_progan(weights, levels, lod, int(settings.get("label_size", 0)))


def _stylegan1(weights: Weights, settings: Settings) -> Generator:
    require(settings, use_wscale=True, use_styles=True, const_input_layer=True, blur_filter=[1, 2, 1])
    require(settings, use_pixel_norm=False, use_instance_norm=True)
    levels, choice = _levels(weights), settings.get("fused_scale", "auto")
    weights.move("const", "4x4/Const/const", unbatched)
    for i in range(2 * levels):
        ours, scope = f"convs.{i}", _scope(i) if i else "4x4/Const"
        if i:
            steps = families.growing_conv(i, families.fused_by_default(i) if choice == "auto" else choice)
            weights.move(f"{ours}.conv.weight", f"{scope}/weight", from_tensorflow, *steps)
        weights.move(f"{ours}.bias", f"{scope}/bias")
        weights.move_layer(f"{ours}.affine", f"{scope}/StyleMod/", transposed)
        _noise(weights, settings, i, f"{scope}/Noise/weight")
    lr = _mapping(weights, settings, families.before_gain)
    return families.build_stylegan1(weights, levels, _outputs(weights, levels, settings), lr)


def _noise(weights: Weights, settings: Settings, index: int, strength: str) -> None:
    if settings.get("use_noise", True):
        weights.move(f"convs.{index}.noise_strength", strength)
        weights.move(f"convs.{index}.noise", f"noise{index}", plane, optional=True)


def _modulated(weights: Weights, ours: str, scope: str, *steps: Convert) -> None:
    weights.move_layer(ours, f"{scope}/", from_tensorflow, *steps)
    weights.move_layer(f"{ours}.affine", f"{scope}/mod_", transposed, bias=[plus_one])


def _stylegan2(weights: Weights, settings: Settings) -> Generator:
    require(settings, resample_kernel=[1, 3, 3, 1])
    levels, lod = _levels(weights), families.stored_lod(weights, "lod")
    weights.move("const", "4x4/Const/const", unbatched)
    for i in range(2 * levels - 1):
        scope = _scope(i + 1)
        _modulated(weights, f"convs.{i}", scope, *([flipped] if i % 2 else []))
        _noise(weights, settings, i, f"{scope}/noise_strength")
        if i % 2 and weights.matching(r".*/Skip/"):
            weights.move(f"shortcuts.{i // 2}", scope.replace("Conv0_up", "Skip/weight"), from_tensorflow, matrix)
    if weights.matching("ToRGB_lod"):
        # Configurations B to D grew progressively. Fully grown, they are the variant without skips.
        if lod and settings.get("structure") != "fixed":
            raise Mismatch(f"it is a StyleGAN2 that was still growing (lod {lod}), which is not supported")
        _modulated(weights, "rgbs.0", "ToRGB_lod0", matrix)
        weights.drop(r"ToRGB_lod\d+/")
    else:
        rgbs = families.rgb_levels(levels, weights.matching(r".*/ToRGB/"), f"{2 << levels}x")
        for i, level in enumerate(rgbs):
            _modulated(weights, f"rgbs.{i}", f"{4 << level}x{4 << level}/ToRGB", matrix)
    lr = _mapping(weights, settings)
    return families.build_stylegan2(weights, lr, settings.get("conv_clamp"), "LabelConcat/weight" in weights)
