"""A Hugging Face image processor's work, done on the device."""

from typing import Any

import torch
from PIL import Image
from torch import Tensor, nn

from walkatlas.errors import warn
from walkatlas.scorers.hub import load_part
from walkatlas.scorers.inputs import Normalise, resize

MODES = {Image.Resampling.BILINEAR: "bilinear", Image.Resampling.BICUBIC: "bicubic"}
TOLERANCE = 1.5
"""In grey levels. Pillow rounds to whole levels after each of its two passes."""


class Processor(nn.Module):
    """Images in [-1, 1] to the model's inputs by name.

    Each shape of image is first tried against the model's own processor, which takes over if they differ.
    """

    def __init__(self, model: str) -> None:
        super().__init__()
        self.reference = load_part(model, "AutoImageProcessor", backend="pil")
        self.recipe = self.reference.to_json_string()
        self.on_device: dict[tuple[int, ...], bool] = {}
        settings = self.settings = self.reference.to_dict()
        top = 255 * settings["rescale_factor"] if settings.get("do_rescale") else 255
        mean, std = (settings["image_mean"], settings["image_std"]) if settings.get("do_normalize") else (0, 1)
        self.normalise = Normalise((torch.tensor(mean) / top).tolist(), (torch.tensor(std) / top).tolist())

    @property
    def side(self) -> int:
        size = self.settings.get("size") or {}
        return max(size.get(key) or 0 for key in ("height", "width", "shortest_edge"))

    def forward(self, images: Tensor) -> dict[str, Tensor]:
        images = images.expand(-1, 3, -1, -1)
        shape = tuple(images.shape[2:])
        if shape not in self.on_device:
            self.on_device[shape] = self._agrees(shape, images.device)
            if not self.on_device[shape]:
                warn(f"{type(self.reference).__name__} has steps that only it can do, so it runs on the CPU, slowly.")
        return self._ours(images) if self.on_device[shape] else self._theirs(images)

    def _ours(self, images: Tensor) -> dict[str, Tensor]:
        settings, (height, width) = self.settings, images.shape[2:]
        crop = _pair(settings.get("crop_size")) if settings.get("do_center_crop") else None
        if settings.get("do_resize"):
            size, edge = _pair(settings.get("size")), (settings.get("size") or {}).get("shortest_edge")
            if edge and settings.get("crop_pct"):
                # ConvNeXt's processor, which ResNets use too, crops below 384 px and squashes above.
                size, crop = ((edge, edge), None) if edge >= 384 else (None, (edge, edge))
                edge = int(edge / settings["crop_pct"])
            if size is None and edge:
                size = (int(edge * height / min(height, width)), int(edge * width / min(height, width)))
            images = resize(images, size or (height, width), MODES.get(settings.get("resample"), "bicubic"))
        if crop:
            top, left = (images.shape[2] - crop[0]) // 2, (images.shape[3] - crop[1]) // 2
            images = images[:, :, top : top + crop[0], left : left + crop[1]]
        pixels = self.normalise(images)
        return {"pixel_values": pixels.flip(1) if settings.get("do_flip_channel_order") else pixels}

    def _theirs(self, images: Tensor) -> dict[str, Tensor]:
        levels = ((images + 1) * 127.5).round().byte().permute(0, 2, 3, 1).cpu().numpy()
        inputs = self.reference([Image.fromarray(image) for image in levels], return_tensors="pt")
        return {name: value.to(images.device) for name, value in inputs.items()}

    def _agrees(self, shape: tuple[int, ...], device: torch.device) -> bool:
        # Noise shows any difference of size, crop or filter. It keeps clear of black and white, where Pillow clips.
        levels = torch.randint(64, 192, (1, 3, *shape), generator=torch.Generator().manual_seed(0))
        image = (levels / 127.5 - 1).to(device)
        ours, theirs = self._ours(image), self._theirs(image)
        if ours.keys() != theirs.keys() or ours["pixel_values"].shape != theirs["pixel_values"].shape:
            return False
        error = (ours["pixel_values"] - theirs["pixel_values"]) / self.normalise.scale * 127.5
        return bool(error.abs().max() <= TOLERANCE)


def _pair(size: Any) -> tuple[int, int] | None:
    return (size["height"], size["width"]) if size and size.get("height") else None
