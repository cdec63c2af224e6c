"""`walkatlas figure`: the walks of a view, at the generator's full resolution."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from walkatlas.commands.figure.drawing import ANIMATED, check_target, save
from walkatlas.commands.figure.rows import Matrix, matrix_of, trajectories
from walkatlas.config.study import names_in, read_configs
from walkatlas.directions.resolve import find_directions
from walkatlas.errors import concerning, file_errors
from walkatlas.files import PathLike
from walkatlas.interactive.recipes import Pool
from walkatlas.pages.links import Link, study_page
from walkatlas.photos.steps import invert_photos, with_photos
from walkatlas.render.sampling import sample_population, sample_starts
from walkatlas.render.spot_check import check_extremes
from walkatlas.study.loading import Loaded, Loader, open_workspace


@file_errors()
def figure(
    dir: PathLike | Mapping[str, Any],
    link: str,
    out: PathLike,
    *,
    labels: bool = False,
    cache: PathLike | None = None,
    device: str | None = None,
) -> Path:
    """Writes the picture to `out`. `dir` is the study's folder, or its config as a dictionary."""
    check_target(path := Path(out))
    view, (folder, configs) = Link.read(link), read_configs(dir)
    with concerning(f"The link does not fit the study in {folder}"):
        view.check({study_page(key): names for key, names in names_in(configs).items()})
        recipe = view.compass() if view.state.get("page") == "compass" else None
    config = next(config for key, config in configs.items() if study_page(key) == view.page)

    def draw(loaded: Loaded) -> Matrix:
        context, networks = with_photos(loaded.context, invert_photos(loaded.photos)), loaded.context.networks
        population = sample_population(networks, config.walks.population, config.filters)
        starts = sample_starts(networks, context.plan, config.filters, population)
        codes, pool = starts.codes, Pool(context, config.compass, population, starts)
        if recipe:
            return trajectories(pool, recipe, view)
        directions = find_directions(context, population, config.directions, loaded.spaces)
        check_extremes(networks, population, codes[:1], directions)
        return matrix_of(context, codes, config, directions, view, pool, smooth=path.suffix.lower() == ANIMATED)

    save(Loader(config, open_workspace(cache, device, None, False)).run(draw), path, labels)
    return path
