"""`walkatlas serve`: a preview that is rebuilt, and reloads itself, whenever a file of the study is saved."""

import tempfile
from contextlib import suppress
from pathlib import Path

from walkatlas.commands import PORT
from walkatlas.commands.serve.preview import Preview
from walkatlas.commands.serve.server import Server
from walkatlas.config.reading import read_config
from walkatlas.config.study import Config
from walkatlas.errors import WalkatlasError
from walkatlas.files import PathLike
from walkatlas.study.loading import open_workspace


def serve(
    dir: PathLike = ".",
    *,
    port: int = PORT,
    cache: PathLike | None = None,
    device: str | None = None,
    batch: int | None = None,
) -> None:
    """Runs until it is interrupted. It shares the build's cache, and leaves the study's own site as it is."""
    if not isinstance(dir, str | Path):
        raise WalkatlasError("serve watches a study's files, so it needs the study's folder.")
    folder, workspace = read_config(dir, Config)[0].resolve(), open_workspace(cache, device, batch, quiet=False)
    say = workspace.reporter.say
    with tempfile.TemporaryDirectory() as temporary, Server(port) as server, suppress(KeyboardInterrupt):
        preview = Preview(folder, Path(temporary) / "site", workspace)
        say(f"Serving at {server.address}. Press Ctrl+C to stop.")
        while True:
            try:
                server.show(preview.site, preview.rebuild())
                say(f"Ready at {server.address}")
            except WalkatlasError as error:
                server.tell(str(error))
                say(f"Error: {error}")
            preview.wait_for_a_change()
