"""Takes the README's picture from the built example: make demo, then python -m tools.screenshot"""

import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
VIEW = "#direction=Water&held=ice&walk=31"
"""The planted subgroup: more water brings ice, but only in some scenes."""


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900}, device_scale_factor=1.5)
        page.goto((ROOT / "site/public/index.html").as_uri() + VIEW)
        page.wait_for_selector("[data-selected-walks]")
        page.wait_for_timeout(1500)  # Pictures arrive after the first paint.
        Image.open(io.BytesIO(page.screenshot())).save(ROOT / "docs/example.webp", quality=90, method=6)


if __name__ == "__main__":
    main()
