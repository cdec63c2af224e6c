"""The studies of one site: reading their configs, and loading each in turn."""

import gc
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch

from walkatlas import create
from walkatlas.cache import Cache
from walkatlas.config.reading import NAME, check_config, load_config
from walkatlas.config.sections import Config
from walkatlas.directions.resolve import check_directions
from walkatlas.errors import WalkatlasError
from walkatlas.pipeline.loading import load_study
from walkatlas.progress import Reporter
from walkatlas.publish.links import key_of
from walkatlas.render.spaces import Space
from walkatlas.schema import as_written
from walkatlas.study.spot_check import StaleResults
from walkatlas.study.study import Study
from walkatlas.usercode import UserCode

Result = TypeVar("Result")


def read_configs(source: str | os.PathLike[str] | Mapping[str, Any]) -> tuple[Path, dict[str, Config]]:
    """The first study's folder, and each study's config by the key in its pages' names."""
    if isinstance(source, Mapping):
        folder = Path()
        first = check_config(as_written(source), folder, Config, "The config")
    else:
        folder = Path(source).parent if Path(source).name == NAME else Path(source)
        first = load_config(folder, Config)
    configs = {"": first}
    for other in first.site.studies:
        key, config = key_of(other.resolve().name), load_config(other, Config)
        if key in configs:
            raise WalkatlasError(f'site.studies has two folders called "{other.resolve().name}". Rename one.')
        if any(config.title == each.title for each in configs.values()):
            raise WalkatlasError(f'Two studies have the title "{config.title}". Give {other / NAME} another.')
        configs[key] = config
    return folder, configs


def names_in(configs: Mapping[str, Config]) -> dict[str, dict[str, list[str]]]:
    """What a link to each study may name."""
    return {
        key: {
            "direction": config.direction_names,
            "attribute": [attribute.label for attribute in config.attributes.shown],
        }
        for key, config in configs.items()
    }


@dataclass
class Loader:
    """What the studies of a build share."""

    cache: Cache
    reporter: Reporter
    device: torch.device
    batch: int | None = None

    @contextmanager
    def open(self, config: Config) -> Iterator[tuple[Study, list[Space]]]:
        """The study, loaded and checked, and each entry's space. Its Python is forgotten afterwards."""
        with UserCode() as code:
            study = load_study(config, code, self.cache, self.reporter, self.device, self.batch)
            spaces = check_directions(study, config.directions)
            create.check(study, config, config.direction_names, spaces)
            yield study, spaces
            study.spots.mark_used()

    def run(self, config: Config, work: Callable[[Study, list[Space]], Result]) -> Result:
        """Opens the study for work that calls `prepare`, and begins again if that finds the cache out of date."""
        while True:
            try:
                with self.open(config) as (study, spaces):
                    return work(study, spaces)
            except StaleResults as stale:
                self.reporter.say(str(stale))
            del study, spaces  # Two sets of networks may not fit on the device.
            gc.collect()
