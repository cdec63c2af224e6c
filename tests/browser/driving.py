"""Driving a site as a reader would, for the browser tests and the viewer's benchmark."""

import base64
import copy
import io
import re
import shutil
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from PIL import Image

WINDOW = {"width": 1440, "height": 900}

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True, "device_scale_factor": 3}

NONSENSE = r"NaN|Infinity|undefined|\bnull\b|\[object"

SETTLE = """async function settle() {
  const frame = () => new Promise(requestAnimationFrame);
  do await frame(); while (document.querySelector("[aria-busy=true], .placeholder"));
  await frame();
  if (document.querySelector("[aria-busy=true]")) await settle();
}"""

TICKS = """(view, axis) => [...view.querySelectorAll(".axes > g")[axis].querySelectorAll(".tick")].map((tick) => {
  const { e, f } = tick.getScreenCTM();
  return [Number(tick.textContent.replace("−", "-")), axis ? f : e];
})"""


def launch(playwright, *arguments):
    """The machine's Chromium, or else Playwright's own."""
    found = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    return playwright.chromium.launch(executable_path=next(filter(None, found), None), args=arguments)


def reds(pixels):
    return pixels[..., 0] - pixels[..., 2] > 40


def blues(pixels):
    return pixels[..., 2] - pixels[..., 0] > 40


def inside(box, x, y):
    """Whether each point is in a brush. The viewer compares in double precision."""
    x, y = x.astype(float), y.astype(float)
    return (x >= box[0]) & (y >= box[1]) & (x <= box[2]) & (y <= box[3])


def meeting(site, conditions):
    """Whether each walk's starting attributes meet all the conditions."""
    starts = site.starting_attributes().astype(float)
    return np.all([(starts[:, each["attribute"]] > each["threshold"]) == each["above"] for each in conditions], axis=0)


def written(value, sign=""):
    """A number as the page writes it."""
    return f"{value:{sign}.2f}".replace("-", "−") if round(float(value), 2) else "0.00"


class Reader:
    """One open page. It records every error and every request."""

    def __init__(self, page):
        self.page, self.mouse, self.keyboard = page, page.mouse, page.keyboard
        self.within = page
        self.errors, self.requests = [], []
        page.on("console", lambda said: said.type in ("error", "warning") and self.errors.append(said.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))

    def settle(self):
        """Waits until what was loading has been drawn."""
        self.page.evaluate(SETTLE)

    def show(self, figure):
        """Scrolls to an article's figure, and waits until it has been drawn."""
        figure.evaluate("figure => figure.scrollIntoView()")
        figure.locator(".figure-bar").wait_for()
        self.settle()

    def view(self, name):
        return self.within.locator(f'[data-view="{name}"]')

    def side(self, place):
        """A reader of the `left` or `right` views of a comparison."""
        side = copy.copy(self)
        side.within = self.page.locator(f'.side[data-side="{place}"]')
        return side

    def text(self, selector):
        return " ".join(self.within.locator(selector).inner_text().split())

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.within.locator(selector).all_inner_texts()]

    def follow(self, selector):
        """Clicks the first element that matches."""
        self.within.locator(selector).first.click()
        self.settle()

    def reload(self):
        self.page.reload()
        self.settle()

    def in_window(self, selector):
        box = self.within.locator(selector).bounding_box()
        return box["y"] >= 0 and box["y"] + box["height"] <= self.page.viewport_size["height"]

    def go(self, fragment):
        """Follows a link within the open page."""
        self.page.evaluate("fragment => { location.hash = fragment }", fragment)
        self.settle()

    def back(self):
        self.page.go_back()
        self.settle()

    def tabs(self):
        return self.texts(".bar nav button")

    def find(self, box, text):
        self.page.get_by_role("searchbox", name=box).fill(text)
        self.settle()

    def save(self, button):
        """Presses a button, and gives the file that it saves."""
        with self.page.expect_download() as download:
            self.press(button)
        return download.value.path()

    def ignored(self):
        """The parts of the link that the page says it could not follow."""
        return self.within.locator(".ignored:not([hidden]) b").all_text_contents()

    def assert_sound(self, context=None):
        """That the page shows something, with no error and no number that went wrong."""
        html = self.page.inner_html("main")
        assert self.errors == [] and 'role="alert"' not in html, context
        assert "<h2" in html and not re.search(NONSENSE, html), context

    def row(self, attribute):
        return self.page.locator(f'[data-attribute="{attribute}"]')

    def rows(self):
        """The attributes, from the top."""
        return self.page.locator("[data-attribute]").evaluate_all("all => all.map(e => e.dataset.attribute)")

    def counts(self):
        """The number of selected fits that each attribute's row gives, in the order of their names."""
        texts = dict(zip(self.rows(), self.page.locator(".row .count").all_inner_texts(), strict=True))
        return [int(texts[name].split()[1]) for name in sorted(texts)]

    def plots(self, attribute):
        """The pixels of an attribute's lines, and of its histogram."""
        pixels, rows = self.pixels("attributes"), self.rows()
        row = np.split(pixels, len(rows))[rows.index(attribute)]
        return np.split(row, [int(0.43 * row.shape[1])], axis=1)

    def walks(self, part):
        """The seeds in the `stage` or the `gallery`."""
        return self.within.locator(f".{part} [data-walk]").evaluate_all("all => all.map(e => +e.dataset.walk)")

    def press(self, name):
        self.within.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def choose(self, menu, label):
        self.page.get_by_role("combobox", name=menu, exact=True).select_option(label=label)
        self.settle()

    def type(self, *keys):
        for key in keys:
            self.keyboard.press(key)
            self.settle()

    @property
    def selected(self):
        return int(self.view("regression").get_attribute("data-selected-walks"))

    @property
    def state(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).fragment))

    def box(self, key):
        """A brush in the URL: x0, y0, x1, y1."""
        return [float(side) for side in self.state[key].split(",")]

    def places(self, view, points):
        """Where a plot's points [n, 2] are in the window, read off its axes. That of R² is squared."""
        ticks = [np.array(self.view(view).evaluate(TICKS, axis)).T for axis in (0, 1)]
        powers = 1, 2 if view == "regression" else 1
        axes = zip(ticks, np.asarray(points, float).T, powers, strict=True)
        return np.column_stack([np.polyval(np.polyfit(at**p, px, 1), values**p) for (at, px), values, p in axes])

    def locate(self, view, x, y):
        return tuple(self.places(view, [[x, y]])[0].tolist())

    def touch(self, *path, rest=0):
        """Puts fingers down, waits `rest` milliseconds, moves them and lifts them. A place is [fingers, 2] or [2]."""
        session = self.page.context.new_cdp_session(self.page)
        for at, place in enumerate(path):
            fingers = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(np.reshape(place, (-1, 2)).tolist())]
            session.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if at else "touchStart", "touchPoints": fingers}
            )
            if rest and not at:
                self.page.wait_for_timeout(rest)
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        self.settle()

    def point(self, view, x, y):
        self.view(view).scroll_into_view_if_needed()
        self.mouse.move(*self.locate(view, x, y))
        self.settle()

    def click(self, view, x, y):
        self.view(view).scroll_into_view_if_needed()
        self.mouse.click(*self.locate(view, x, y))
        self.settle()

    def drag(self, view, start, end, release=True):
        self.view(view).scroll_into_view_if_needed()
        first, last = self.locate(view, *start), self.locate(view, *end)
        self.mouse.move(*first)
        self.mouse.down()
        self.mouse.move(*last, steps=2)
        if release:
            self.mouse.up()
        self.settle()

    def pixels(self, view):
        """The view's canvas [H, W, 3]."""
        address = self.view(view).locator("canvas").first.evaluate("canvas => canvas.toDataURL()")
        return _decode(base64.b64decode(address.partition(",")[2]))

    def around(self, view, points, reach=0):
        """The canvas within `reach` pixels of each of a plot's points [n, 2], as [n, side, side, 3]."""
        pixels, corner = self.pixels(view), self.view(view).bounding_box()
        # Ticks are drawn half a pixel on, which keeps them crisp.
        places = (self.places(view, points) - [corner["x"], corner["y"]] - 0.5).astype(int)
        return np.array([pixels[y - reach : y + reach + 1, x - reach : x + reach + 1] for x, y in places])

    def screen(self):
        """The window [H, W, 3], once its pictures have come."""
        self.page.evaluate("Promise.all([...document.images].map(image => image.decode()))")
        self.settle()
        return _decode(self.page.screenshot())

    def colours(self, selector):
        """The colour on screen at the middle of each element [n, 3]."""
        screen = self.screen()
        boxes = self.page.locator(selector).evaluate_all("all => all.map(e => e.getBoundingClientRect().toJSON())")
        return np.array([screen[int(b["y"] + b["height"] / 2), int(b["x"] + b["width"] / 2)] for b in boxes])


def _decode(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)
