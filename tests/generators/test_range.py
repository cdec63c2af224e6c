"""Which values a user's module means by black and white."""

import pytest
import torch
from torch import nn

from walkatlas.errors import WalkatlasError
from walkatlas.generators.custom import Custom


class Decoder(nn.Module):
    def __init__(self, finish):
        super().__init__()
        self.weight, self.finish = torch.randn(8, 768, generator=torch.Generator().manual_seed(0)), finish

    def forward(self, z):
        return self.finish(torch.sigmoid(z @ self.weight).view(-1, 3, 16, 16))


@pytest.mark.parametrize(
    ("finish", "bounds"),
    [
        (lambda x: 1.02 * x - 0.01, (0, 1)),
        (lambda x: 1.2 * x - 0.1, (0, 1)),
        (lambda x: 0.3 * x, (0, 1)),
        (lambda x: 0.3 * x - 0.01, (0, 1)),
        (lambda x: 255.0 * (x > 0.98), (0, 255)),
        (lambda x: 258.0 * (x > 0.98) - (x < 0.05) * 3, (0, 255)),
    ],
    ids=["overshoot", "wide overshoot", "dark", "dark overshoot", "strokes", "strokes with overshoot"],
)
def test_pixels_that_start_at_zero_need_their_range(finish, bounds):
    with pytest.raises(WalkatlasError, match=r"range = \["):
        Custom(Decoder(finish), "own", 8, 0, None)
    z = torch.ones(2, 8)
    found = Custom(Decoder(finish), "own", 8, 0, bounds).generate(z)
    torch.testing.assert_close(found, Decoder(finish)(z) / bounds[1] * 2 - 1)


@pytest.mark.parametrize(
    "finish",
    [lambda x: 2.2 * x - 1.1, lambda x: 0.1 * x - 0.05, lambda x: 0.5 * x - 1, lambda x: 1 - 2.0 * (x > 0.9997)],
    ids=["overshoot", "faint", "dark", "a few strokes on white"],
)
def test_pixels_about_zero_need_no_range(finish):
    z = torch.ones(2, 8)
    torch.testing.assert_close(Custom(Decoder(finish), "own", 8, 0, None).generate(z), Decoder(finish)(z))


def test_a_pale_generator_can_say_that_its_range_is_the_usual_one():
    z = torch.ones(2, 8)
    torch.testing.assert_close(Custom(Decoder(torch.clone), "own", 8, 0, (-1, 1)).generate(z), Decoder(torch.clone)(z))
