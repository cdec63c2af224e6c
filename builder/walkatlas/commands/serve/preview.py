"""Rebuilding a site again and again, keeping all that a change leaves good."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from walkatlas.build import build_study, check_study
from walkatlas.bundle.storage import read_record, write_record
from walkatlas.config.inputs import possible_inputs
from walkatlas.config.reading import NAME
from walkatlas.config.study import Config, names_in, read_configs
from walkatlas.errors import file_errors
from walkatlas.pages.contents import read_contents
from walkatlas.pages.html import write_pages
from walkatlas.pages.output import Output
from walkatlas.render.networks import Workspace
from walkatlas.study.loading import Loader

POLL_SECONDS = 0.05
"""Asking works on a cluster's shared disks too, where a machine is not told of what another has written."""
WORDS = ("title", "description")

Stamp = tuple[int, int] | None


@dataclass(frozen=True)
class Built:
    results: object
    """The parts of the config that decided it."""
    index: str
    files: Mapping[str, str]


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):  # Any text of a config is tried as a path.
        return None
    return status.st_mtime_ns, status.st_size


def _stamps(paths: Collection[Path]) -> dict[Path, Stamp]:
    return {path: _stamp(path) for path in paths}


class Preview:
    def __init__(self, folder: Path, site: Path, workspace: Workspace) -> None:
        self.site = site
        self._folder, self._workspace = folder, workspace
        self._loaders: dict[str, Loader] = {}
        self._built: dict[str, Built] = {}
        self._folders, self._page_files = {folder}, set[Path]()
        self._seen: dict[Path, Stamp] = {}

    def rebuild(self) -> Collection[str]:
        """Returns the site's files. After a mistake the last good site is still there."""
        began, self._seen = time.time_ns(), _stamps(self._seen)
        try:
            with file_errors():
                return self._write()
        finally:
            read = (path for loader in self._loaders.values() for path in loader.files_read)
            named = (path for folder in self._folders for path in (folder / NAME, *possible_inputs(folder)))
            for path, stamp in _stamps({*read, *named, *self._page_files} - set(self._seen)).items():
                # One that was saved during this build may have been read before that.
                self._seen[path] = None if stamp and stamp[0] > began else stamp

    def wait_for_a_change(self) -> None:
        earlier = self._seen
        # And until it rests, since an editor may save in several steps.
        while (now := _stamps(self._seen)) == self._seen or now != earlier:
            earlier = now
            time.sleep(POLL_SECONDS)
        changed = {path for path in now if now[path] != self._seen[path]}
        if changed - self._page_files - {folder / NAME for folder in self._folders}:
            self._loaders, self._built = {}, {}

    def _write(self) -> Collection[str]:
        configs = read_configs(self._folder)[1]
        self._folders |= {folder.resolve() for folder in configs[""].site.studies}
        contents = read_contents(configs[""].site, names_in(configs), self._page_files)
        with Output(self.site) as output:
            built = {key: self._study(key, config, output) for key, config in configs.items()}
            indexes = {key: _reworded(output, built[key].index, config) for key, config in configs.items()}
            write_pages(output, contents.write(output, indexes))
        self._built = built
        return output.files

    def _study(self, key: str, config: Config, output: Output) -> Built:
        results = [getattr(config, name) for name in Config.model_fields if name not in (*WORDS, "site")]
        if (built := self._built.get(key)) and built.results == results:
            output.files |= built.files
            return built
        loader = self._loaders.setdefault(key, Loader(config, self._workspace))
        loader.change(config)
        loader.run(check_study)
        index = str(loader.run(partial(build_study, output=output)))
        return Built(results, index, dict(output.files))


def _reworded(output: Output, name: str, config: Config) -> str:
    """The index of that name, with the config's present title and description."""
    words, index = {key: getattr(config, key) for key in WORDS}, read_record(output.folder, output.files, name)
    provenance = read_record(output.folder, output.files, index["provenance"])
    provenance["config"] |= words
    return write_record(output, index | words | {"provenance": write_record(output, provenance)})
