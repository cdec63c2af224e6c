"""What the tests do in a browser that speaks WebDriver, whichever kind."""

import json
import time
from abc import ABC, abstractmethod
from urllib.parse import parse_qsl

from browser.driving import SETTLE

PATIENCE = 60
ENTER, ESCAPE = "\ue007", "\ue00c"


class Remote(ABC):
    @property
    @abstractmethod
    def errors(self):
        """The uncaught errors so far."""

    @abstractmethod
    def evaluate(self, expression):
        """The string that a JavaScript promise gives."""

    @abstractmethod
    def navigate(self, address): ...

    @abstractmethod
    def perform(self, source):
        """Carries out one input source's actions."""

    @abstractmethod
    def go_back(self): ...

    def run(self, expression):
        """The value of a JavaScript expression, which may be a promise."""
        return json.loads(
            self.evaluate(f"Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))")
        )

    def until(self, expression):
        deadline = time.monotonic() + PATIENCE
        while not self.run(expression):
            assert time.monotonic() < deadline, expression
            time.sleep(0.05)
        self.settle()

    def settle(self):
        self.run(f"({SETTLE})()")

    def open(self, address):
        self.navigate("about:blank")
        self.navigate(address)
        self.settle()

    def back(self):
        before = self.run("location.href")
        self.go_back()
        self.until(f"location.href !== {json.dumps(before)}")

    @property
    def state(self):
        return dict(parse_qsl(self.run("location.hash")[1:]))

    def texts(self, selector):
        found = self.run(f"[...document.querySelectorAll({json.dumps(selector)})].map((each) => each.innerText)")
        return [" ".join(text.split()) for text in found]

    def _gesture(self, element, places):
        box = self.run(f"({element}.scrollIntoView({{ block: 'center' }}), {element}.getBoundingClientRect())")
        first, *rest = (
            {"type": "pointerMove", "x": round(box["x"] + x * box["width"]), "y": round(box["y"] + y * box["height"])}
            for x, y in places
        )
        actions = [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
        self.perform({"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}, "actions": actions})
        self.settle()

    def drag(self, selector, *places):
        """Presses the mouse at the first of `places`, shares of the element's size, and lets go at the last."""
        self._gesture(f"document.querySelector({json.dumps(selector)})", places)

    def click(self, selector):
        self.drag(selector, (0.5, 0.5))

    def press(self, label):
        """Clicks the button that says just this."""
        wanted = f"(each) => each.innerText.trim() === {json.dumps(label)}"
        self._gesture(f"[...document.querySelectorAll('button')].find({wanted})", [(0.5, 0.5)])

    def type(self, keys):
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.perform({"type": "key", "id": "keyboard", "actions": actions})
        self.settle()
