"""Loading a study, and checking all that can be checked before long work."""

import gc
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from walkatlas.caching.store import Cache
from walkatlas.config.study import Config
from walkatlas.devices import choose_device
from walkatlas.devices.arithmetic import exact_arithmetic
from walkatlas.directions.base import Context
from walkatlas.directions.resolve import check_directions
from walkatlas.errors import WalkatlasError, concerning, file_errors
from walkatlas.files import PathLike
from walkatlas.photos.steps import Photos, plan_from_photos, read_photos
from walkatlas.progress import Reporter
from walkatlas.render.networks import Workspace, load_networks
from walkatlas.render.plan import plan_walks
from walkatlas.render.precision import choose_precision
from walkatlas.render.spaces import Space
from walkatlas.render.spot_check import StaleResults, check_first_codes
from walkatlas.user_python import UserPython

Result = TypeVar("Result")


@dataclass(frozen=True)
class Loaded:
    config: Config
    context: Context
    spaces: Mapping[str, Space]
    """By the name of each entry of the config's directions."""
    photos: Photos | None


def load_study(config: Config, python: UserPython, workspace: Workspace) -> Loaded:
    networks = load_networks(
        config.generator, config.walks.classes, config.scorers, config.attributes, python, workspace
    )
    plan = plan_walks(config.walks, config.pictures, networks.sampler, networks.model.frame)
    with concerning("walks.codes"):
        config.check_size(plan.settings.count)
    check_first_codes(networks)
    photos = read_photos(config.photos, config.inversions, config.directions, networks)
    networks = choose_precision(networks, config.walks.t(), config.precision)
    context = Context(networks, plan_from_photos(plan, photos), python)
    return Loaded(config, context, check_directions(context, config.directions), photos)


def open_workspace(cache: PathLike | None, device: str | None, batch: int | None, quiet: bool) -> Workspace:
    if batch is not None and batch < 1:
        raise WalkatlasError(f"--batch must be 1 or more, not {batch}.")
    return Workspace(Cache(cache), Reporter(quiet), choose_device(device), batch)


class Loader:
    """Runs work on a study, which is loaded at first use and again if its networks turn out to have changed."""

    def __init__(self, config: Config, workspace: Workspace) -> None:
        self._config, self._workspace, self._python = config, workspace, UserPython()
        self._loaded: Loaded | None = None

    def run(self, work: Callable[[Loaded], Result]) -> Result:
        while True:
            try:
                with file_errors(), exact_arithmetic(), self._python:
                    self._loaded = self._loaded or load_study(self._config, self._python, self._workspace)
                    result = work(self._loaded)
                    for edition in self._loaded.context.networks.editions:
                        edition.mark_used()
                    return result
            except StaleResults as stale:
                self._workspace.reporter.say(str(stale))
            self._loaded, self._python = None, UserPython()
            gc.collect()  # Two sets of networks may not fit on the device.
