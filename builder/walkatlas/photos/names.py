"""Which photo a name in a table, or in a file of latents, refers to."""

from collections import defaultdict
from pathlib import PurePosixPath

from walkatlas.photos.album import Album, Photo
from walkatlas.tables.cells import as_key


def _parts(name: str) -> tuple[str, ...]:
    return tuple(map(as_key, PurePosixPath(name.replace("\\", "/")).parts))


class Names:
    """A name may leave out the suffix or the leading folders, or have further folders before them."""

    def __init__(self, album: Album) -> None:
        self.whole: dict[tuple[str, ...], set[Photo]] = defaultdict(set)
        self.endings: dict[tuple[str, ...], set[Photo]] = defaultdict(set)
        self.exact: dict[str, Photo] = {}
        for photo in album.photos:
            for path in [photo.path, *album.copy_paths.get(photo, ())]:
                self._add(path.relative_to(album.folder).as_posix(), path.suffix, photo)

    def _add(self, name: str, suffix: str, photo: Photo) -> None:
        self.exact[name] = photo
        for parts in (_parts(name), _parts(name.removesuffix(suffix))):
            self.whole[parts].add(photo)
            for start in range(1, len(parts)):
                self.endings[parts[start:]].add(photo)

    def find(self, name: str) -> Photo | None:
        """None if no photo has the name, or several have."""
        if name in self.exact:
            return self.exact[name]
        parts = _parts(name)
        longer = (self.whole.get(parts[start:]) for start in range(1, len(parts)))
        found = self.whole.get(parts) or self.endings.get(parts) or next(filter(None, longer), set())
        return next(iter(found)) if len(found) == 1 else None
