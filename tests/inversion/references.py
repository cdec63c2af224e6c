"""Runs the e4e or ReStyle code on random weights of the published widths, and saves its checkpoint and its codes.

    python references.py CHECKOUT ENCODER_TYPE DATASET_TYPE FOLDER

ReStyle's code needs torchvision on the path. Both compile CUDA kernels on import, so the CPU forms in a checkout of
rosinality/stylegan2-pytorch, beside CHECKOUT, take their place.
"""

import argparse
import sys
from pathlib import Path
from unittest import mock

import torch

SIZE = 32
"""Eight heads: the fewest that reach every level of the pyramid."""


def network(checkout, options):
    sys.path[:0] = [str(checkout), str(checkout.parent / "stylegan2-pytorch")]
    with mock.patch("torch.utils.cpp_extension.load"):
        import op
    sys.modules.update({"models.stylegan2.op": op, "matplotlib": mock.Mock()})
    if options.input_nc == 6:
        # Only its ResNet is wanted, which works even where its compiled operations do not match torch's build.
        sys.modules["torchvision._meta_registrations"] = mock.Mock()
        import torchvision.models.resnet

        untrained = torchvision.models.resnet34
        torchvision.models.resnet34 = torchvision.models.resnet.resnet34 = lambda pretrained: untrained()
    if options.input_nc == 6 and "Progressive" in options.encoder_type:
        from models.e4e import e4e as framework
    else:
        from models.psp import pSp as framework
    with mock.patch.object(framework, "load_weights"):
        return framework(options).eval()


@torch.no_grad()
def main(checkout, kind, dataset, folder):
    torch.manual_seed(0)
    restyle, cars = "Backbone" in kind, dataset == "cars_encode"
    options = argparse.Namespace(encoder_type=kind, dataset_type=dataset, start_from_latent_avg=True, device="cpu")
    vars(options).update(stylegan_size=SIZE, output_size=SIZE, input_nc=6 if restyle else 3)
    vars(options).update(n_iters_per_batch=2, resize_outputs=True)
    net = network(Path(checkout), options)
    for name, tensor in net.state_dict().items():
        if name.startswith("encoder.styles") and name.endswith("weight") and ".convs." in name:
            # The default scale would all but erase the image on its way through a head.
            tensor *= 2.5
        elif tensor.ndim == 1 and tensor.is_floating_point():
            tensor += 0.2 * torch.rand_like(tensor)
    net.latent_avg = net.decoder.mean_latent(100).repeat(net.decoder.n_latent, 1)
    torch.save(
        {"state_dict": net.state_dict(), "opts": vars(options), "latent_avg": net.latent_avg}, f"{folder}/net.pt"
    )
    images = torch.nn.functional.interpolate(torch.rand(1, 3, 8, 8) * 2 - 1, 256, mode="bilinear")
    rows = slice(32, 224) if cars else slice(None)
    if restyle:
        from utils.inference_utils import run_on_batch

        plain = net.face_pool(net.decoder([net.latent_avg[None]], input_is_latent=True, randomize_noise=False)[0])
        latents = torch.from_numpy(run_on_batch(images[:, :, rows], net, options, plain[0, :, rows])[1][0][-1])[None]
    else:
        latents = net(images[:, :, rows], randomize_noise=False, return_latents=True)[1]
    torch.save({"images": images, "latents": latents}, f"{folder}/result.pt")


if __name__ == "__main__":
    main(*sys.argv[1:])
