"""Joining photos to the rows of a table: by file name, or through a second table by a key."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from walkatlas.attributes import fold
from walkatlas.errors import WalkatlasError, some, suggest, warn
from walkatlas.photos.album import Album, Names, Photo
from walkatlas.photos.areas import Grouping, by_cells, numbered
from walkatlas.photos.settings import PhotoSettings
from walkatlas.tables import Row, Table, as_key, is_blank, read_table, readings

K = TypeVar("K", bound=Hashable)


@dataclass
class Joined:
    table: Table
    decimal: str | None
    rows: dict[Photo, Row]
    areas: dict[Photo, str]
    """Empty without a key."""
    unmatched_rows: int
    duplicate_rows: int
    lookup_header: list[str]
    lookup_rows: dict[Photo, Row]
    """Empty without a lookup."""

    def values(self, column: str, photos: Sequence[Photo], high: str | None = None) -> np.ndarray:
        """[len(photos)], NaN for a blank or a photo with no row. With `high`, 1 for that word and 0 for the other."""
        rows = [self.rows.get(photo, Row(0, [""] * len(self.table.header))) for photo in photos]
        at = self.table.column(column)
        words = {fold(row.cells[at]): row.cells[at] for row in rows if not is_blank(row.cells[at])}
        if high is None:
            if len(words) == 2 and not any(map(readings, words)):
                first, second = sorted(words.values())
                raise WalkatlasError(
                    f'the column "{column}" holds "{first}" and "{second}". Say which is high, as in high = "{first}".'
                )
            return self.table.numbers(column, rows, self.decimal, ranked=True)
        if fold(high) not in words:
            raise WalkatlasError(f'the column "{column}" has no "{high}". {suggest(high, words.values())}')
        if len(words) > 2:
            raise WalkatlasError(f'high needs a column of two values, and "{column}" has {some(words.values())}.')
        return np.array([np.nan if is_blank(row.cells[at]) else fold(row.cells[at]) == fold(high) for row in rows])

    def groups(self, photos: Sequence[Photo]) -> np.ndarray:
        """A number [len(photos)] for each photo's area. A photo with none is an area of its own."""
        return numbered(self.areas.get(photo) or photo.digest for photo in photos)

    def groupings(self, photos: Sequence[Photo]) -> list[Grouping]:
        """Every way in which the tables and folders group these photos, each of which has a row."""
        places = {photo: at for at, photo in enumerate(self.rows)}
        rows = np.array([places[photo] for photo in photos])
        return [grouping.take(rows) for grouping in self._groupings]

    @cached_property
    def _groupings(self) -> list[Grouping]:
        columns = [
            by_cells(f'the column "{name}"', [rows[photo].cells[at] for photo in self.rows])
            for header, rows in [(self.table.header, self.rows), (self.lookup_header, self.lookup_rows)]
            for at, name in enumerate(header)
        ]
        folders = [photo.path.parent.parts for photo in self.rows]
        by_folder = [
            Grouping("their folders", numbered(parts[:depth] for parts in folders))
            for depth in range(1, max(map(len, folders)) + 1)
        ]
        return [*columns, *by_folder]


def _meaning(cell: str) -> object:
    return None if is_blank(cell) else readings(cell).get(".", as_key(cell))


def _merge(rows: Sequence[Row], columns: Sequence[int]) -> tuple[Row, set[int]]:
    """One row for several, and those of the `columns` in which they disagree, which it leaves blank."""
    cells, disputed = list(rows[0].cells), set()
    for at in columns:
        stated = {_meaning(row.cells[at]): row.cells[at] for row in reversed(rows) if not is_blank(row.cells[at])}
        cells[at] = next(iter(stated.values())) if len(stated) == 1 else ""
        if len(stated) > 1:
            disputed.add(at)
    return Row(rows[0].line, cells), disputed


def _index(
    table: Table, owner: Callable[[Row], K | None], used: Sequence[str], area: str | None = None
) -> tuple[dict[K, Row], int, int]:
    """Each owner's row, and the numbers of rows that have no owner and that repeat one.

    Rows that disagree in a `used` column still give the others, unless they disagree about the `area` too.
    """
    found: dict[K | None, list[Row]] = defaultdict(list)
    for row in table.rows:
        found[owner(row)].append(row)
    unmatched, columns = found.pop(None, []), set(map(table.column, used))
    places = {table.column(area)} if area else set()
    rows, repeats, partial, conflicts = {}, [], [], []
    for key, own in found.items():
        assert key is not None
        row, disputed = _merge(own, [*columns, *places]) if len(own) > 1 else (own[0], set())
        if not disputed:
            rows[key] = row
            repeats += own[1:]
        elif disputed & places or disputed >= columns:
            conflicts += own
        else:
            rows[key] = row
            partial += own
    for listed, what in [
        (unmatched, "match no photo, or more than one, and are left out"),
        (repeats, "repeat an earlier row, and are used once"),
        (partial, "are duplicates that disagree in some columns, and are left out of those"),
        (conflicts, "are duplicates that disagree, and are all left out"),
    ]:
        if listed:
            warn(f"{table.path.name}: {len(listed):,} rows {what}. Lines: {some(row.line for row in listed)}.")
    return rows, len(unmatched), len(repeats) + len(partial) + len(conflicts)


def _by_photo(
    table: Table, album: Album, column: str | None, used: Sequence[str], area: str | None
) -> tuple[dict[Photo, Row], int, int]:
    names, taken = Names(album), list(map(table.column, [*used, *filter(None, [area])]))
    choices = [table.column(column)] if column else [at for at in range(len(table.header)) if at not in taken]
    named = {at: [names.find(row.cells[at]) for row in table.rows] for at in choices}
    counts = {at: len(set(photos) - {None}) for at, photos in named.items()}
    if not any(counts.values()):
        where, remedy = f"No column of {table.path} names any", "If its rows are areas, add lookup and key."
        if column:
            where, remedy = f'The column "{column}" of {table.path} names none', "Check file_column and folder."
        raise WalkatlasError(f"{where} of the photos, such as {album.name(album.photos[0])}. {remedy}")
    at, *rivals = (at for at, count in counts.items() if count == max(counts.values()))
    # With photos called 1.jpg, 2.jpg and so on, row numbers or ranks look like file names too.
    if rivals := [other for other in rivals if named[other] != named[at]]:
        raise WalkatlasError(
            f'In {table.path}, both "{table.header[at]}" and "{table.header[rivals[0]]}" could be the file names. '
            "Say which with file_column under [photos]."
        )
    return _index(table, lambda row: names.find(row.cells[at]), used, area)


def join(settings: PhotoSettings, album: Album, columns: Sequence[str]) -> Joined:
    """`columns` are those that directions will read."""
    assert settings.table is not None
    key = settings.key
    table = read_table(settings.table, [*columns, *filter(None, [key, settings.file_column])])
    # A missing column is reported by the direction that wants it.
    used = list(filter(table.has, columns))
    lookup_header: list[str] = []
    places: dict[Photo, Row] = {}
    if settings.lookup and key:
        own_key = settings.lookup_key or key
        lookup = read_table(settings.lookup, [own_key, *filter(None, [settings.file_column])])
        lookup_header = lookup.header
        places, unmatched, duplicates = _by_photo(lookup, album, settings.file_column, [], own_key)
        areas = {photo: as_key(row.cells[lookup.column(own_key)]) for photo, row in places.items()}
        at, wanted = table.column(key), set(areas.values()) - {""}
        by_area, more, repeats = _index(table, lambda row: k if (k := as_key(row.cells[at])) in wanted else None, used)
        rows = {photo: by_area[area] for photo, area in areas.items() if area in by_area}
        if not rows:
            raise WalkatlasError(f'No "{own_key}" in {lookup.path} is a "{key}" in {table.path}. Check both columns.')
        unmatched, duplicates = unmatched + more, duplicates + repeats
    else:
        rows, unmatched, duplicates = _by_photo(table, album, settings.file_column, used, key)
        areas = {photo: as_key(row.cells[table.column(key)]) for photo, row in rows.items()} if key else {}
    if lacking := sorted(album.name(photo) for photo in album.photos if photo not in rows):
        warn(f"{len(lacking):,} photos have no row in {table.path.name}, and train no direction: {some(lacking)}.")
    return Joined(table, settings.decimal, rows, areas, unmatched, duplicates, lookup_header, places)
