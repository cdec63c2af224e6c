"""Serving a site's files, and nothing else, to browsers on this machine."""

import json
import mimetypes
import threading
import uuid
from collections.abc import Collection
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import resources
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote, urlsplit

from walkatlas.bundle.manifest import PAGE
from walkatlas.errors import WalkatlasError

LOOPBACK = ("127.0.0.1", "localhost")
WAITING = b'<!doctype html><meta charset="utf-8"><title>walkatlas</title><p>The first build is not done yet.</p>'
TYPES = {".js": "text/javascript", ".webp": "image/webp"}
"""Windows' registry may name another type for the first, and Python 3.11 does not know the second."""


class Server(ThreadingHTTPServer):
    def __init__(self, port: int) -> None:
        try:
            super().__init__((LOOPBACK[0], port), _Handler)
        except (OSError, OverflowError) as error:
            raise WalkatlasError(f"Port {port} cannot be used ({error}). Give --port another, or 0 for any.") from None
        self.address = f"http://{LOOPBACK[0]}:{self.server_port}/"
        self._site: tuple[Path, Collection[str], str] = Path(), (), ""
        """Its folder, its files, and a name that tells this build from any other."""
        self._message = ""

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.1], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def show(self, folder: Path, files: Collection[str]) -> None:
        self._site, self._message = (folder, files, uuid.uuid4().hex), ""

    def tell(self, message: str) -> None:
        """Puts the message over the pages, which stay as they are."""
        self._message = message

    def content(self, path: str) -> bytes | None:
        folder, files, build = self._site
        if path == "serve/client.js":
            return resources.files("walkatlas.templates").joinpath("serve.js").read_bytes()
        if path == "serve/state.js":
            return f"walkatlasServed({json.dumps(build)}, {json.dumps(self._message)})".encode()
        content = WAITING if path == PAGE and not files else None
        if path in files:
            with suppress(FileNotFoundError):  # A rebuild has just removed it, and the page is about to reload.
                content = (folder / path).read_bytes()
        if content and path.endswith(".html") and "/" not in path:
            content += f'<script src="serve/client.js" data-build="{build}"></script>'.encode()
        return content


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        # Under any other name, the request comes from a web page whose own name has been pointed at this machine.
        if self.headers.get("Host", "").partition(":")[0] not in LOOPBACK:
            self.send_error(HTTPStatus.FORBIDDEN)
            return
        path = unquote(urlsplit(self.path).path).removeprefix("/") or PAGE
        if (content := self.server.content(path)) is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        kind = TYPES.get(Path(path).suffix) or mimetypes.guess_type(path)[0] or "application/octet-stream"
        with suppress(ConnectionError):  # The reader has moved on.
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Cache-Control", "no-store")
            self.send_header("Cross-Origin-Resource-Policy", "same-origin")
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_: Any, **__: Any) -> None:
        """Requests would bury the build's messages."""
