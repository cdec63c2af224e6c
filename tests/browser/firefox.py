"""Driving an ordinary Firefox through WebDriver BiDi. Playwright drives only a build of its own."""

import base64
import itertools
import json
import re
import subprocess
from contextlib import contextmanager

from websockets.sync.client import connect

from browser.driving import SETTLE, WINDOW

PATIENCE = 60


class Firefox:
    def __init__(self, socket):
        self.socket, self.numbers, self.errors = socket, itertools.count(), []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.tab = self.call("browsingContext.create", type="tab")["context"]
        self.call("browsingContext.setViewport", context=self.tab, viewport=WINDOW)

    def call(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(PATIENCE))).get("id") != number:
            if reply["params"].get("level") == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def run(self, expression):
        """The value of a JavaScript expression, which may be a promise."""
        wrapped = f"Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))"
        result = self.call("script.evaluate", expression=wrapped, target={"context": self.tab}, awaitPromise=True)
        assert result["type"] == "success", result
        return json.loads(result["result"]["value"])

    def settle(self):
        self.run(f"({SETTLE})()")

    def open(self, address):
        self.call("browsingContext.navigate", context=self.tab, url=address, wait="complete")
        self.settle()

    def drag(self, selector, *places):
        """Presses the mouse at the first of `places`, shares of the element's size, and lets go at the last."""
        element = f"document.querySelector({json.dumps(selector)})"
        box = self.run(f"({element}.scrollIntoView({{ block: 'nearest' }}), {element}.getBoundingClientRect())")
        first, *rest = (
            {"type": "pointerMove", "x": round(box["x"] + x * box["width"]), "y": round(box["y"] + y * box["height"])}
            for x, y in places
        )
        actions = [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
        self.call("input.performActions", context=self.tab, actions=[{"type": "pointer", "id": "", "actions": actions}])
        self.settle()

    def click(self, selector):
        self.drag(selector, (0.5, 0.5))

    def screenshot(self):
        return base64.b64decode(self.call("browsingContext.captureScreenshot", context=self.tab)["data"])


@contextmanager
def start_firefox(program, folder):
    """Its profile and its downloads go in `folder`."""
    settings = {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    (folder / "user.js").write_text("".join(f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in settings.items()))
    command = [program, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", max_size=None, proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
