"""A study's photos: read and joined at once, and filtered and inverted when first wanted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from walkatlas.attributes import fold
from walkatlas.cache import digest
from walkatlas.errors import WalkatlasError, concerning, some, warn
from walkatlas.files import replacing
from walkatlas.inversion.base import Inversion
from walkatlas.inversion.bench import Bench
from walkatlas.photos.album import Album, Photo, read_examples
from walkatlas.photos.join import join
from walkatlas.photos.settings import PhotoSettings
from walkatlas.render.codes import Codes
from walkatlas.study.curation import Curated, Curation

OUTLYING = (3, 0.5)
"""An outlier's loss is over three times the median, and over half of what the mean code's image usually gives."""


class Dimension(Protocol):
    """A direction that comes from a column of the table."""

    @property
    def column_name(self) -> str: ...


@dataclass
class Inverted:
    """The N kept photos under one inversion."""

    codes: Codes
    """For the generator without truncation."""
    errors: np.ndarray
    """[N, 3]: the loss, the root mean square error of pixels from 0 to 1, and the loss of the mean code's image."""

    @property
    def outliers(self) -> np.ndarray:
        median, _, plain = np.median(self.errors, axis=0)
        return np.flatnonzero(self.errors[:, 0] > max(OUTLYING[0] * median, OUTLYING[1] * plain))


class Photos:
    def __init__(
        self, settings: PhotoSettings, inversions: Sequence[Inversion], dimensions: Sequence[Dimension], bench: Bench
    ) -> None:
        """Raises for every mistake that can be found before long work."""
        self.settings, self.inversions, self.dimensions, self.bench = settings, inversions, dimensions, bench
        self.album = Album.read(settings.folder)
        columns = [dimension.column_name for dimension in dimensions]
        self.joined = join(settings, self.album, columns) if settings.table and columns else None
        self.curation = Curation(settings) if settings.keep else None
        self.shown = read_examples(settings.show or (), "show")
        known = {photo.digest for photo in self.album.photos}
        if strangers := [photo.path for photo in self.shown if photo.digest not in known]:
            raise WalkatlasError(f"photos.show: {some(strangers)} is not in photos.folder. Name photos that are.")
        for inversion in inversions:
            with concerning(f'Inversion "{inversion.name}"'):
                inversion.check(bench, self.album)

    @cached_property
    def curated(self) -> Curated:
        if self.curation is None:
            return Curated(self.album.photos, None)
        curated = self.curation.curate(self.bench, self.album.photos)
        dropped = sorted(map(self.album.name, set(self.album.photos) - set(curated.kept)))
        # In the cache, because the study's folder may be read-only and the site must not name a photo.
        listing = self.bench.renderer.cache.folder / "dropped" / f"{digest(dropped)}.txt"
        with replacing(listing) as temporary:
            temporary.write_text("\n".join(dropped), "utf-8", "backslashreplace")
        self.bench.renderer.reporter.say(
            f"The filter kept {len(curated.kept):,} of {len(self.album.photos):,} photos. {listing} lists the rest."
        )
        if unshown := {photo.digest for photo in self.shown} - {photo.digest for photo in curated.kept}:
            warn(f"The filter dropped {len(unshown)} of photos.show. To show them, add them to photos.keep.")
        return curated

    @property
    def kept(self) -> list[Photo]:
        return self.curated.kept

    @cached_property
    def inverted(self) -> list[Inverted]:
        """In the order of `inversions`."""
        results = []
        for inversion in self.inversions:
            arrays = inversion.invert(self.bench, self.kept)
            results.append(result := Inverted(self.bench.codes(arrays["latents"]), arrays["errors"]))
            if names := sorted(self.album.name(self.kept[at]) for at in result.outliers):
                warn(
                    f'Inversion "{inversion.name}" reconstructs {some(names)} far worse than the rest. Check that they '
                    "are cropped and aligned as the generator's training images were."
                )
        return results

    def position(self, inversion: str | None) -> int:
        """Of the inversion with this name; by default, the first."""
        return [fold(each.name) for each in self.inversions].index(fold(inversion)) if inversion else 0

    def codes(self, inversion: int, truncation: float) -> Codes:
        """The kept photos' codes for a study with this truncation, which then leaves them as they were found."""
        codes = self.inverted[inversion].codes
        return codes if codes.in_w else replace(codes, latents=codes.latents / np.float32(truncation))
