"""Times the viewer on made-up sites of 40 attributes, in Chromium, with the real mouse.

    python benchmarks/viewer.py [--walks 1000 10000 100000] [--moves 100] [--ratio 1]

A move is timed from when the page gets it until the frame that answers it has been painted. "With wait" starts
from the event's own time stamp instead, which adds the wait for the display's next frame, up to 17 ms.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import numpy as np
from playwright.sync_api import Browser, sync_playwright
from rich.console import Console
from rich.table import Table

from walkatlas.render.sprites import Layout

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from browser.driving import WINDOW, Reader, launch
from synthetic import write_site

ATTRIBUTES = 40
PICTURED = 1000

# A message posted from a frame's callback arrives once that frame has been painted.
PROBE = """
const afterPaint = (then) => requestAnimationFrame(() => {
  const channel = new MessageChannel();
  channel.port1.onmessage = () => then(performance.now());
  channel.port2.postMessage(0);
});
window.firstView = new Promise((resolve) => {
  const observer = new MutationObserver(() => { observer.disconnect(); afterPaint(resolve); });
  observer.observe(document, { subtree: true, attributeFilter: ["data-selected-walks"] });
});
window.timeNextMove = () => {
  window.move = new Promise((resolve) => {
    const listening = new AbortController();
    for (const type of ["pointerout", "pointermove"]) addEventListener(type, (event) => {
      listening.abort();
      const start = performance.now();
      afterPaint((end) => resolve([end - start, end - event.timeStamp]));
    }, { capture: true, signal: listening.signal });
  });
};
"""


def time_moves(reader: Reader, path: np.ndarray) -> np.ndarray:
    """Milliseconds [n, 2] for each move along `path` [n, 2], without and with the wait for a frame."""
    times = []
    for x, y in path.tolist():
        reader.page.evaluate("timeNextMove()")
        reader.mouse.move(x, y)
        times.append(reader.page.evaluate("move"))
    return np.array(times)


def across(box: Any, shares: np.ndarray) -> np.ndarray:
    """Points [n, 2] of the window at these shares of a box's width and height."""
    return np.array([box["x"], box["y"]]) + shares * [box["width"], box["height"]]


def gestures(reader: Reader, moves: int) -> Iterator[tuple[str, np.ndarray]]:
    # Each brush grows from a corner until it holds nearly everything, which is the costliest case.
    diagonal = np.linspace([0.2, 0.15], [0.95, 0.85], moves)
    for name in ("regression", "projection"):
        box = reader.view(name).bounding_box()
        reader.mouse.move(*across(box, np.array([0.12, 0.04])))
        reader.mouse.down()
        yield f"brush {name}", time_moves(reader, across(box, diagonal))
        reader.mouse.up()
        reader.press("Clear selection")
        yield f"hover {name}", time_moves(reader, across(box, diagonal))
    rows = np.column_stack([np.full(moves, 0.1), 0.03 + 0.07 * (np.arange(moves) % 12)])
    yield "hover attribute", time_moves(reader, across(reader.view("attributes").bounding_box(), rows))


def measure(browser: Browser, walks: int, moves: int, ratio: float) -> Table:
    with tempfile.TemporaryDirectory() as folder:
        pictures = Layout(min(walks, PICTURED), tuple(range(7)), 128, 128)
        site = write_site(Path(folder) / "site", walks, ATTRIBUTES, directions=1, pictures=pictures)
        reader = Reader(browser.new_page(viewport=WINDOW, device_scale_factor=ratio))
        reader.page.add_init_script(PROBE)
        reader.page.goto((site / "index.html").as_uri())
        ready = reader.page.evaluate("firstView")
        reader.settle()
        files = {Path(url2pathname(urlsplit(url).path)) for url in reader.requests if url.startswith("file:")}
        loaded = sum(file.stat().st_size for file in files)
        code = sum(file.stat().st_size for file in files if file.parent.name == "assets")
        table = Table(
            "Gesture",
            "Median ms",
            "p95 ms",
            "p95 with wait",
            title=f"{walks:,} walks × {ATTRIBUTES} attributes",
            caption=f"First view: {ready:.0f} ms, {loaded / 1e6:.2f} MB, of which viewer {code / 1e3:.0f} KB",
        )
        for name, times in gestures(reader, moves):
            figures = np.median(times[:, 0]), *np.percentile(times, 95, axis=0)
            table.add_row(name, *(f"{figure:.1f}" for figure in figures))
        reader.page.close()
    if reader.errors:
        raise SystemExit(f"The page reported errors: {reader.errors}")
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--walks", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--moves", type=int, default=100, help="mouse moves in each gesture")
    parser.add_argument("--ratio", type=float, default=1, help="the display's pixel ratio")
    options = parser.parse_args()
    console = Console()
    with sync_playwright() as playwright:
        browser = launch(playwright)
        console.print(f"Chromium {browser.version}, {WINDOW['width']} × {WINDOW['height']}, ratio {options.ratio}")
        for walks in options.walks:
            console.print(measure(browser, walks, options.moves, options.ratio))


if __name__ == "__main__":
    main()
