"""A tiny StyleGAN2 with a direction in every space, and its mixed frames computed with none of the product's edits."""

import numpy as np
import torch

from studies import codes, direction, unit
from stylegan import BRIGHTNESS, GENERATOR, LAYERS, SIZE, tiny

NAMES = ["W", "Z", "Early W", "Late Z", "W+", "Styles", "Layer", "Path"]
EARLY, LATE, STYLED, LAYER = [0, 1, 2], [3, 4, 5], [1, 4], "b8.conv0"
PATH = "def bend(codes, t):\n    return codes + 0.3 * t * codes.flip(-1) + 0.05 * t**2 + 0.2"


def vectors(network):
    """Each of unit length in all that it edits."""
    random, styles = np.random.RandomState(1), np.repeat(np.isin(range(LAYERS), STYLED), network.style_sizes)
    shapes = dict.fromkeys(NAMES[:4], SIZE) | {"W+": (LAYERS, SIZE), "Styles": len(styles), "Layer": 5 * 8 * 8}
    drawn = {name: random.standard_normal(shape) for name, shape in shapes.items()}
    return {name: torch.tensor(unit(v * styles if name == "Styles" else v)).float() for name, v in drawn.items()}


def write_study(study, **sections):
    """Steps count code units, so that a frame can be worked out without the population. Returns the generator."""
    network = tiny(study)
    study.add_code(PATH)
    keys = {
        "W": {"space": "w"},
        "Z": {"space": "z"},
        "Early W": {"space": "w", "layers": EARLY},
        "Late Z": {"space": "z", "layers": LATE},
        "W+": {"space": "w+"},
        "Styles": {"space": "s", "layers": STYLED},
        "Layer": {"space": LAYER},
    }
    entries = [
        direction(name, "file", path=study.save(f"{at}.npy", vector), unit="raw", **keys[name])
        for at, (name, vector) in enumerate(vectors(network).items())
    ]
    entries.append(direction("Path", "python", python="models.py:bend", space="w"))
    study.write("".join(entries), GENERATOR, BRIGHTNESS, walks="count = 4\npopulation = 40", **sections)
    return network


def frame(network, seed, steps):
    """The image [1, C, H, W] of a seed's code, moved by each direction's step in `steps`."""
    moves = {name: steps.get(name, 0) * vector for name, vector in vectors(network).items()}
    z = torch.from_numpy(codes([seed], SIZE)).float()

    def to_w(z):
        return network.w_avg.lerp(network.map(z), 0.7)

    ws, t = to_w(z + moves["Z"]), steps.get("Path", 0)
    ws[:, LATE] = to_w(z + moves["Z"] + moves["Late Z"])[:, LATE]
    ws[:, EARLY] += moves["Early W"]
    ws += moves["W"] + LAYERS**0.5 * moves["W+"] + 0.3 * t * to_w(z).flip(-1) + 0.05 * t**2
    added = moves["Styles"].split(network.style_sizes)
    controls = [styles + more for styles, more in zip(network.controls(ws), added, strict=True)]
    carry = network.advance(controls, stop=network.layers.index(LAYER) + 1)
    return network.advance(controls, carry._replace(x=carry.x + moves["Layer"].view_as(carry.x))).x
