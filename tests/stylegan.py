"""A tiny StyleGAN2 with random weights, for studies that need layers."""

import torch

from walkatlas.checkpoints import save_generator
from walkatlas.generators.stylegan2 import Shape, StyleGAN2

SIZE = 8
LAYERS = 6
GENERATOR = 'checkpoint = "tiny.safetensors"'
BRIGHTNESS = '[[scorers]]\nkind = "statistics"\nattributes = ["brightness", "warmth"]'


def tiny(study, size=SIZE, channels=(6, 5, 4)):
    torch.manual_seed(0)
    generator = StyleGAN2(Shape(size, [size, size], list(channels))).eval().requires_grad_(False)
    for rgb in generator.rgbs:
        rgb.weight *= 0.2
    generator.w_avg = generator.estimate_w_avg()[0]
    save_generator(generator, study.path / "tiny.safetensors")
    return generator


def brightness(images):
    pixels = images.clamp(-1, 1).mean((2, 3)) / 2 + 0.5
    return (pixels @ torch.tensor([0.299, 0.587, 0.114])).numpy()
