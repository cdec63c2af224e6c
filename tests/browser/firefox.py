"""Driving an ordinary Firefox through WebDriver BiDi. Playwright drives only a build of its own."""

import itertools
import json
import re
import subprocess
from contextlib import contextmanager

from websockets.sync.client import connect

from browser.driving import WINDOW
from browser.remote import PATIENCE, Remote


class Firefox(Remote):
    def __init__(self, socket):
        self.socket, self.numbers, self.logged = socket, itertools.count(), []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.tab = self.call("browsingContext.create", type="tab")["context"]
        self.call("browsingContext.setViewport", context=self.tab, viewport=WINDOW)

    def call(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(PATIENCE))).get("id") != number:
            if reply["params"].get("level") == "error":
                self.logged.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    @property
    def errors(self):
        return self.logged

    def evaluate(self, expression):
        result = self.call("script.evaluate", expression=expression, target={"context": self.tab}, awaitPromise=True)
        assert result["type"] == "success", result
        return result["result"]["value"]

    def navigate(self, address):
        self.call("browsingContext.navigate", context=self.tab, url=address, wait="complete")

    def perform(self, source):
        self.call("input.performActions", context=self.tab, actions=[source])

    def go_back(self):
        self.call("browsingContext.traverseHistory", context=self.tab, delta=-1)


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
