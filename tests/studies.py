"""Small studies on the analytic models, written and built as a user would."""

import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import walkatlas
from analytic import ATTRIBUTES, SIZE
from walkatlas.cli import main

GENERATOR = f'python = "models.py:generator"\nlatent_size = {SIZE}'
MAPPED = f'python = "models.py:mapped"\nlatent_size = {SIZE}'
SCORER = f'[[scorers]]\npython = "models.py:scorer"\nattributes = {ATTRIBUTES}'
RANDOM = '[[directions]]\nname = "Chance"\nmethod = "random"'
POPULATION = 300


def codes(seeds, size=SIZE):
    """As the design defines them, with none of the product's code."""
    return np.stack([np.random.RandomState(seed).randn(1, size)[0] for seed in seeds])


def population(size=SIZE, count=POPULATION):
    return codes(range(2**31, 2**31 + count), size)


def direction(name, method, **keys):
    values = {key: str(value).lower() if isinstance(value, bool) else repr(value) for key, value in keys.items()}
    return "\n".join([f'[[directions]]\nname = "{name}"\nmethod = "{method}"', *map(" = ".join, values.items()), ""])


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


class Folder:
    def __init__(self, path, log):
        self.path, self.log = path / "study", log
        self.out, self.cache = path / "site", path / "cache"
        self.path.mkdir()
        shutil.copy(Path(__file__).with_name("analytic.py"), self.path / "models.py")

    def add_code(self, code):
        with (self.path / "models.py").open("a") as file:
            file.write(f"\n{code}\n")

    def save(self, name, array):
        np.save(self.path / name, np.asarray(array))
        return name

    def write(self, directions=RANDOM, generator=GENERATOR, scorers=SCORER, walks="", more="", title="Test", top=""):
        defaults = {"count": 10, "population": POPULATION}
        walks += "".join(f"\n{key} = {value}" for key, value in defaults.items() if f"{key} =" not in walks)
        walks = walks.replace("count = all", "")
        more += "" if "[baseline]" in more else "\n[baseline]\ndirections = 0"
        more += "" if "[compass]" in more else "\n[compass]\npool = 0"
        text = (
            f'title = "{title}"\n{top}\n[generator]\n{generator}\n{scorers}\n[walks]\n{walks}\n{more}\n{directions}\n'
        )
        (self.path / "walkatlas.toml").write_text(text, encoding="utf-8")
        return self

    def rebuild(self, **options):
        self.log.write_text("")
        return walkatlas.open_site(
            walkatlas.build(self.path, self.out, **{"cache": self.cache, "quiet": True} | options)
        )

    def build(self, *arguments, **sections):
        return self.write(*arguments, **sections).rebuild()

    def refusal(self, *arguments, **sections):
        """The message with which the build refuses this config."""
        with pytest.raises(walkatlas.WalkatlasError) as error:
            self.build(*arguments, **sections)
        return str(error.value)

    def computed(self):
        """The frames that each network saw in the last build."""
        totals = Counter()
        for line in self.log.read_text().splitlines():
            totals[line.split()[0]] += int(line.split()[1])
        return totals

    def vectors(self, *arguments, **sections):
        """Builds, and returns each straight direction's unit vector."""
        self.site = self.build(*arguments, **sections)
        held = self.open()
        return {each["name"]: held.vector(each["name"]) for each in self.site.index["directions"] if each["centre"]}

    def open(self, **options):
        return walkatlas.open_study(self.path, **{"cache": self.cache, "quiet": True} | options)


def unit(vector):
    return np.asarray(vector, float) / np.linalg.norm(vector)
