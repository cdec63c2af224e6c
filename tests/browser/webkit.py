"""Driving WebKitGTK, the engine of Safari, through its WebDriver server on a screen of its own."""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection

from browser.driving import WINDOW
from browser.remote import PATIENCE, Remote

AWAITED = "const done = arguments[0]; {}.then(done, (error) => done({{ failed: String(error) }}))"
WATCH = """window.uncaught = [];
addEventListener("error", (event) => uncaught.push(event.message));
addEventListener("unhandledrejection", (event) => uncaught.push(String(event.reason)));"""


class WebKit(Remote):
    def __init__(self, port):
        self.port, self.session, self.earlier = port, "/session", []
        self.session += "/" + self.call("", capabilities={})["sessionId"]
        self.call("/timeouts", script=1000 * PATIENCE)
        self.call("/window/rect", **WINDOW)

    def call(self, path, method="POST", **body):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=2 * PATIENCE)
        connection.request(method, self.session + path, json.dumps(body) if method == "POST" else None)
        with connection.getresponse() as response:
            reply = json.load(response)["value"]
        connection.close()
        assert response.status == 200, reply
        return reply

    @property
    def errors(self):
        """The protocol has no console, so these are the errors since each page's scripts had loaded."""
        return self.earlier + self.run("window.uncaught ?? []")

    def evaluate(self, expression):
        result = self.call("/execute/async", script=AWAITED.format(expression), args=[])
        assert isinstance(result, str), result
        return result

    def navigate(self, address):
        self.earlier = self.errors
        self.call("/url", url=address)
        self.call("/execute/sync", script=WATCH, args=[])

    def perform(self, source):
        self.call("/actions", actions=[source])

    def go_back(self):
        self.call("/back")


@contextmanager
def _running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def _wait_for(port):
    deadline = time.monotonic() + PATIENCE
    while True:
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                return
        assert time.monotonic() < deadline, "WebKitWebDriver did not start"
        time.sleep(0.1)


@contextmanager
def start_webkit(folder):
    """Whatever it stores goes in `folder`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    size = "{width}x{height}x24".format(**WINDOW)
    with _running("Xvfb", "-displayfd", "1", "-screen", "0", size, stdout=subprocess.PIPE, text=True) as screen:
        settings = {"DISPLAY": f":{screen.stdout.readline().strip()}", "GDK_BACKEND": "x11", "HOME": str(folder)}
        # The screen has no graphics card.
        settings["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"
        with _running("WebKitWebDriver", f"--port={port}", env=os.environ | settings, stdout=subprocess.DEVNULL):
            _wait_for(port)
            browser = WebKit(port)
            try:
                yield browser
            finally:
                browser.call("", "DELETE")
