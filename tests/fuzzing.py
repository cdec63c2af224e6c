"""Seeded damage to bytes and to decoded values, and what a reader may make of it."""

import copy
import math
import random

import pytest

from walkatlas import WalkatlasError

TRIALS = [40, pytest.param(1000, marks=pytest.mark.slow)]
JUNK = [
    None,
    True,
    -1,
    0,
    3,
    2**31,
    10**15,
    0.5,
    math.nan,
    "",
    "../x",
    "\0",
    "<b>",
    [],
    [[]],
    [2**40] * 3,
    {},
    {"a": 1},
]


def damaged(content, trials):
    """Copies with a few bytes changed, every tenth of them cut short too."""
    chance = random.Random(0)
    for trial in range(trials):
        data = bytearray(content if trial % 10 else content[: chance.randrange(1, len(content))])
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        yield bytes(data)


def altered(value, trials, seed=0):
    """Copies of nested dictionaries and lists, with one item at any depth removed or replaced."""
    chance = random.Random(seed)
    for _ in range(trials):
        item = whole = copy.deepcopy(value)
        while item is whole or (isinstance(item, dict | list) and item and chance.random() < 0.8):
            parent, key = item, chance.choice(list(item) if isinstance(item, dict) else range(len(item)))
            item = parent[key]
        if chance.random() < 0.15:
            del parent[key]
        else:
            parent[key] = chance.choice(JUNK)
        yield whole


def ran_out_of_memory(error):
    """Whether that, and not a check, is what stopped the reader."""
    return error is not None and (
        isinstance(error, MemoryError) or "allocate" in str(error) or ran_out_of_memory(error.__context__)
    )


def refusals(read, inputs, named):
    """How many of the inputs are refused. Each must be read, or get our own error, which holds the text `named`."""
    count = 0
    for each in inputs:
        try:
            read(each)
        except WalkatlasError as error:
            assert named in str(error) and not ran_out_of_memory(error)
            count += 1
    return count
