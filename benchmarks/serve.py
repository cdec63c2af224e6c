"""The time from saving a file to the reloaded page, under `walkatlas serve`.

python benchmarks/serve.py [STUDY]
"""

import re
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from browser.driving import launch  # noqa: E402
from serving import serving  # noqa: E402

SAVES = 5


def main(source: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        study = Path(shutil.copytree(source, Path(temporary) / "study", ignore=shutil.ignore_patterns("public*")))
        with serving(study) as served:
            served.wait_for("Ready")
            page = launch(playwright).new_page()
            edits = [(study / "walkatlas.toml", "", 'title = "{}"')]
            if article := re.search(r"article-\w+\.html", served.get("/")[1]):
                edits.append((next(study.glob("*.md")), article[0], "title: {}"))
            for path, address, line in edits:
                page.goto(served.address + address)
                seconds = []
                for title in (f"Edit {number}" for number in range(SAVES)):
                    text = re.sub(r"(?m)^title\b.*", line.format(title), path.read_text("utf-8"), count=1)
                    start = time.perf_counter()
                    served.after_saving(path, text)
                    page.wait_for_function("title => document.title.includes(title)", arg=title, polling=10)
                    seconds.append(time.perf_counter() - start)
                print(f"{path.name}: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "site")
