"""A direction method of your own is a function from codes and t to moved codes."""

from torch import Tensor

DAYLIGHT, SUNSET = 0, 1
"""The entries of Z that the training pictures' light depended on."""


def evening(codes: Tensor, t: float) -> Tensor:
    """A curved path in Z [N, 32]: daylight fades throughout, while the sunset comes and goes."""
    codes[:, DAYLIGHT] = -t
    codes[:, SUNSET] = 1.5 - 0.75 * t**2
    return codes
