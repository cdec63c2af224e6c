"""Times the share of a cold build that goes to the baseline, comparisons, biases, curves and explanations.

python benchmarks/analyses.py [STUDY]
"""

import importlib
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import walkatlas

spent = Counter[str]()


def timed(function: Callable[..., Any]) -> Callable[..., Any]:
    def run(*arguments: Any) -> Any:
        start = time.perf_counter()
        result = function(*arguments)
        spent[function.__name__] += time.perf_counter() - start
        return result

    return run


def main(study: Path) -> None:
    start = time.perf_counter()

    steps = importlib.import_module("walkatlas.build")
    for name in ("walk_baselines", "analyse", "compare"):
        setattr(steps, name, timed(getattr(steps, name)))
    with tempfile.TemporaryDirectory() as folder:
        walkatlas.build(study, Path(folder) / "site", cache=Path(folder) / "cache", quiet=True)
        total = time.perf_counter() - start
    print(*(f"{name}: {seconds:.2f} s" for name, seconds in spent.most_common()), sep="\n")
    print(f"{spent.total():.1f} s of {total:.1f} s: {spent.total() / (total - spent.total()):.0%} added to the rest")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "site")
