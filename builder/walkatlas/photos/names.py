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
        for photo in album.photos:
            name = album.name(photo)
            for parts in (_parts(name), _parts(name.removesuffix(photo.path.suffix))):
                self.whole[parts].add(photo)
                for start in range(1, len(parts)):
                    self.endings[parts[start:]].add(photo)

    def find(self, name: str) -> Photo | None:
        """None if no photo has the name, or several have."""
        parts = _parts(name)
        longer = (self.whole.get(parts[start:]) for start in range(1, len(parts)))
        found = self.whole.get(parts) or self.endings.get(parts) or next(filter(None, longer), set())
        return next(iter(found)) if len(found) == 1 else None
