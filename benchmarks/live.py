"""Times the Compass's calibration and the live sliders, in Chromium from file://, with the real mouse.

    python benchmarks/live.py [SITE] [--sorted 16 64 200] [--seconds 4]

SITE is any site built with `live = true`; by default, a small study of the example's generator is built.
Calibration is timed from the click until the ranked pool has been painted. A slider is dragged to and fro, and
the frames that the generator finishes meanwhile are counted.
"""

import argparse
import math
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright
from rich.console import Console
from rich.table import Table

from walkatlas.bundle.reader import Site

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from browser.creating import build, landscapes, record, sorting
from browser.driving import WINDOW, Reader, launch
from studies import RANDOM

Open = Callable[[str], Reader]
Row = tuple[str, str, str]

PAUSE_MS = 500
"""A reader takes longer than this to sort, by when the pool's pictures have been decoded."""

# A message posted from a frame's callback arrives once that frame has been painted.
PROBE = """
window.drawn = [];
window.stalls = [0];
const put = CanvasRenderingContext2D.prototype.putImageData;
CanvasRenderingContext2D.prototype.putImageData = function (...image) {
  drawn.push(performance.now());
  put.apply(this, image);
};
new PerformanceObserver((tasks) => stalls.push(...tasks.getEntries().map((task) => task.duration)))
  .observe({ type: "longtask" });
window.clicked = new Promise((resolve) => addEventListener("click", () => {
  const start = performance.now();
  requestAnimationFrame(() => {
    const channel = new MessageChannel();
    const ranked = !!document.querySelector(".calibrated");
    channel.port1.onmessage = () => resolve(ranked ? performance.now() - start : NaN);
    channel.port2.postMessage(0);
  });
}, { capture: true }));
"""


def calibration(open_page: Open, site: Site, counts: list[int]) -> Iterator[Row]:
    """The sides are arbitrary, which is the hardest case: nearly every image is a support vector."""
    pool = record(site, "compass")
    for level, about in pool["levels"].items():
        for count in counts:
            ids = pool["ids"][:count]
            reader = open_page(sorting(ids[::2], ids[1::2], f"compass.level={level}"))
            reader.page.wait_for_timeout(PAUSE_MS)
            reader.press("Calibrate")
            what = f"Calibrate {len(ids)} images, {level} level ({about['steps']['shape'][0]:,} dimensions)"
            yield what, f"{reader.page.evaluate('clicked'):.0f} ms", "under 200 ms"
            reader.page.close()


def sliding(open_page: Open, seconds: float) -> Iterator[Row]:
    reader = open_page("#page=sliders")
    yield "Open the sliders, to the first frame", f"{reader.page.evaluate('drawn[0]'):.0f} ms", ""
    yield "Longest stall of the page while loading", f"{reader.page.evaluate('Math.max(...stalls)'):.0f} ms", ""
    box = reader.page.get_by_role("slider").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    reader.mouse.move(x, y)
    reader.mouse.down()
    reader.page.evaluate("drawn.length = 0; stalls.length = 1")
    start = time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        reader.mouse.move(x + 0.45 * box["width"] * math.sin(3 * elapsed), y)
    frames, stall = reader.page.evaluate("[drawn.length, Math.max(...stalls)]")
    yield "Follow a slider", f"{frames / (time.perf_counter() - start):.1f} frames/s", "15 frames/s"
    yield "Longest stall of the page while sliding", f"{stall:.0f} ms" if stall else "under 50 ms", ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("site", nargs="?", type=Path)
    parser.add_argument("--sorted", type=int, nargs="+", default=[16, 64, 200])
    parser.add_argument("--seconds", type=float, default=4)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Site(options.site.resolve()) if options.site else build(Path(folder), landscapes(pool=256), RANDOM)
        if not {"live", "compass"} <= set(site.index):
            parser.error("the site needs live = true and a Compass pool.")
        browser = launch(playwright)

        def open_page(fragment: str) -> Reader:
            reader = Reader(browser.new_page(viewport=WINDOW))
            reader.page.add_init_script(PROBE)
            reader.page.goto(f"{(site.folder / 'index.html').as_uri()}{fragment}")
            reader.settle()
            return reader

        table = Table("Task", "Measured", "Target", title=f"Chromium {browser.version}")
        for row in [*calibration(open_page, site, options.sorted), *sliding(open_page, options.seconds)]:
            table.add_row(*row)
    Console().print(table)


if __name__ == "__main__":
    main()
