"""Comparing float32 results by what float32 can do on this machine, whose kernels add in an order of their own."""

import torch
from torch.testing import assert_close

REORDERED = 8
"""How many times the stock path's error the same operations may have, in another order or batch. Seen: 2.5."""


def assert_as_exact(found, stock, exact, times=REORDERED):
    """`found` is at most `times` as far from `exact`, in float64, as the stock float32 result is."""
    assert (found.dtype, stock.dtype, exact.dtype) == (torch.float32, torch.float32, torch.float64)
    # A few values can round well by luck, so the stock error counts as no less than one rounding.
    error = max((stock - exact).abs().max(), torch.finfo(torch.float32).eps * exact.abs().max())
    assert_close(found.double(), exact, atol=times * float(error), rtol=0)
