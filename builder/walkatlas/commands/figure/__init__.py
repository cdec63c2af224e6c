"""`walkatlas figure`: the walks of a view, at the generator's full resolution."""

from pathlib import Path

from walkatlas.cache import Cache
from walkatlas.commands.figure.drawing import ANIMATED, check_target, save
from walkatlas.commands.figure.rows import matrix_of
from walkatlas.devices import choose_device, exact_arithmetic
from walkatlas.errors import WalkatlasError, concerning
from walkatlas.pipeline.prepare import prepare
from walkatlas.pipeline.studies import Loader, names_in, read_configs
from walkatlas.progress import Reporter
from walkatlas.publish.links import Link, study_page
from walkatlas.render.spaces import Space
from walkatlas.study.study import Study


def write_figure(
    folder: Path, address: str, out: Path, labels: bool = False, cache: Path | None = None, device: str | None = None
) -> Path:
    check_target(out)
    link, configs = Link.read(address), read_configs(folder)[1]
    with concerning(f"The link does not fit the study in {folder}"):
        link.check({study_page(key): names for key, names in names_in(configs).items()})
    if link.state.get("page") == "compass":
        raise WalkatlasError(
            "A direction that is made in the Compass exists only in the page. To render it, first export it and add "
            'it to the study with method = "file".'
        )
    config = next(config for key, config in configs.items() if study_page(key) == link.page)
    loader = Loader(Cache(cache), Reporter(), choose_device(device))

    def draw(study: Study, spaces: list[Space]) -> None:
        matrix = matrix_of(study, config, prepare(study, config, spaces), link, smooth=out.suffix.lower() == ANIMATED)
        save(matrix, out, labels)

    with exact_arithmetic():
        loader.run(config, draw)
    return out
