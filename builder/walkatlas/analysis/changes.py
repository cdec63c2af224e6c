"""Where in the image a direction acts, which tells a local edit from a global one with no classifier."""

import numpy as np

MOST = 0.8


def area_holding_most(maps: np.ndarray) -> np.ndarray:
    """The least share [...] of each map [..., H, W] that holds MOST of its sum; 0 where nothing changes."""
    ranked = np.sort(maps.reshape(*maps.shape[:-2], -1), axis=-1)[..., ::-1].astype(np.float64)
    before = ranked.cumsum(-1) - ranked
    return (before < MOST * ranked.sum(-1, keepdims=True)).mean(-1)
