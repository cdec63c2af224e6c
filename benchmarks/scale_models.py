"""A generator and a scorer so small that rendering hides nothing else that a build does."""

from torch import nn

LATENT = 64


def generator() -> nn.Module:
    return nn.Sequential(
        nn.Linear(LATENT, 32 * 16),
        nn.Unflatten(1, (32, 4, 4)),
        nn.ConvTranspose2d(32, 16, 4, 2, 1),
        nn.GELU(),
        nn.ConvTranspose2d(16, 3, 4, 4),
        nn.Tanh(),
    )


def scorer(attributes: int) -> nn.Module:
    """Bent, so that one walk's effects differ from another's and there is something to explain."""
    hidden = nn.Linear(3 * 8 * 8, 48)
    hidden.weight.data *= 100
    return nn.Sequential(nn.AvgPool2d(4), nn.Flatten(), hidden, nn.Tanh(), nn.Linear(48, attributes))
