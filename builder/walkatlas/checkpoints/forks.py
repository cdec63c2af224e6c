"""Options that a fork of NVlabs' code has added, and whose effect walkatlas cannot know."""

import json
import re
from collections.abc import Mapping
from typing import Any

from walkatlas.checkpoints.options import Stated, Unsettled
from walkatlas.errors import some

STOCK_NAMES = """
    activation architecture blur_filter c_dim channel_base channel_max channels_last components const_input_layer
    conv_clamp conv_kernel dlatent_avg_beta dlatent_broadcast dlatent_size dtype embed_features filter_size
    first_cutoff first_stopband fmap_base fmap_const fmap_decay fmap_max fmap_min force_clean_graph fp16_channels_last
    func func_name fused_modconv fused_modconv_default fused_scale img_channels img_resolution impl is_template_graph
    is_training is_validation label_fmaps label_size last_stopband_rel latent_size layer_features lr_multiplier
    lrelu_upsampling magnitude_ema_beta mapping_fmaps mapping_func mapping_layers mapping_lrmul mapping_nonlinearity
    margin_size nonlinearity normalize_latents num_channels num_critical num_fp16_res num_layers output_scale
    pixelnorm_epsilon randomize_noise resample_filter resample_kernel resolution return_dlatents structure
    style_mixing_prob synthesis_func truncation_cutoff truncation_cutoff_val truncation_psi truncation_psi_val
    use_instance_norm use_leakyrelu use_noise use_pixel_norm use_pixelnorm use_radial_filters use_styles use_wscale
    w_avg_beta w_dim z_dim
"""
STOCK = frozenset(STOCK_NAMES.split())
"""What the generators of NVlabs' six releases take. Each is read, checked, shown by the tensors or for training."""
GROUPS = ("mapping_kwargs", "synthesis_kwargs")


def refuse_fork_options(recorded: Mapping[str, Any], source: str, stated: Stated) -> None:
    """`recorded` is what the network was built with, and `source` its embedded code, which is searched and never run.

    An option that the code never names can have had no effect.
    """
    options = {name: value for name, value in recorded.items() if name not in GROUPS}
    for group in GROUPS:
        options |= recorded.get(group) or {}
    harmless, named = STOCK | set(stated.take("ignore_options", ())), set(re.findall(r"\w+", source))
    if added := [
        name for name, value in options.items() if name not in harmless and name in named and value is not None
    ]:
        raise Unsettled(
            f"it was built by a fork, with options that may change its images: {some(added)}. If they do, load it "
            "with the fork's code through `python =`. If not, they can be passed over",
            f"ignore_options = {json.dumps(added)}",
        )
