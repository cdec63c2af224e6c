"""The warning, before rendering, that a site will outgrow GitHub Pages."""

from rich.filesize import decimal

from walkatlas.config.sections import Config
from walkatlas.errors import warn
from walkatlas.pipeline.estimate import Estimate, estimate, frame_cost
from walkatlas.render.spaces import Space
from walkatlas.study.study import Study

PAGES_BYTES = 10**9
MOST_BYTES_PER_PIXEL = 1.5
"""More than WebP takes for pure noise at its best quality."""


def _size(found: Estimate) -> int:
    return found.picture_bytes + found.data_bytes


class Allowance:
    """Adds up the estimates of a site's studies, and warns once it has them all."""

    def __init__(self, studies: int) -> None:
        self._studies = studies
        self._counted: dict[str, tuple[Config, int, Estimate]] = {}

    def count(self, key: str, study: Study, config: Config, spaces: list[Space]) -> None:
        if key in self._counted:
            return
        layout = study.layout
        found = estimate(study, config, spaces, (0, MOST_BYTES_PER_PIXEL * layout.width * layout.height))
        if _size(found) > PAGES_BYTES / self._studies:
            # Only now is it worth rendering a sample, and a rebuild need not do so again.
            inputs = ("picture bytes", study.renderer.key, layout.width, layout.height, layout.quality)
            sampled = study.cache.remember_record(inputs, lambda: {"bytes": frame_cost(study)[1]})
            found = estimate(study, config, spaces, (0, sampled["bytes"]))
        self._counted[key] = config, layout.walks, found
        if len(self._counted) == self._studies:
            self._warn()

    def _warn(self) -> None:
        estimates = [found for _, _, found in self._counted.values()]
        if (total := sum(map(_size, estimates))) <= PAGES_BYTES:
            return
        config, pictured, largest = max(self._counted.values(), key=lambda entry: _size(entry[2]))
        if (room := largest.picture_bytes - (total - PAGES_BYTES)) > 0:
            fitting = int(0.9 * pictured * room / largest.picture_bytes)
            remedy = f"lower pictures.walks from {pictured} to {fitting}, or lower pictures.steps or pictures.size"
        else:
            remedy = "lower walks.count or walks.steps, or keep fewer directions or attributes"
        warn(
            f"The site will take about {decimal(total)} in {sum(each.files for each in estimates):,} files, and GitHub "
            f'Pages allows {decimal(PAGES_BYTES)}. To publish it there, in "{config.title}", {remedy}.'
        )
