"""Working through photos in batches, with each result cached and the chunks shared out among processes."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from torch import Tensor

from walkatlas.caching.identity import check_finite
from walkatlas.caching.own_code import own_code
from walkatlas.caching.store import Arrays, digest
from walkatlas.devices.memory import make_room
from walkatlas.photos.album import Photo
from walkatlas.photos.inversion.inverter import Inverter
from walkatlas.render.sharing import share_out

CHUNK = 64
"""Photos that one process takes in hand at a time."""

Work = Callable[[Tensor, Sequence[Photo]], Arrays]
"""From photos and their images [B, C, H, W] to arrays [B, ...]."""


def _batches(inverter: Inverter, label: str, work: Work, photos: list[Photo]) -> Iterator[tuple[Photo, Arrays]]:
    """Each photo with its arrays. The batch is halved whenever the device runs out of memory."""
    size = inverter.renderer.batches.size
    while batch := photos[:size]:
        try:
            arrays = work(inverter.framing.images(batch, inverter.device), batch)
        except RuntimeError as error:
            make_room(error, len(batch), inverter.device, "photo")
            size = len(batch) // 2
            continue
        for values in arrays.values():
            check_finite(values, label)
        yield from ((photo, {name: values[at] for name, values in arrays.items()}) for at, photo in enumerate(batch))
        photos = photos[len(batch) :]


def each_photo(
    inverter: Inverter, label: str, key_of: Callable[[Photo], str], photos: Sequence[Photo], begin: Callable[[], Work]
) -> Arrays:
    """The work's arrays [N, ...] for all the photos. `begin` is called only if the cache lacks some.

    Photos are cached one by one, so that adding or dropping some leaves the others' results good.
    """
    renderer, cache = inverter.renderer, inverter.renderer.cache
    common = digest(own_code(each_photo, begin), repr(inverter.framing))
    keys = {photo: digest(key_of(photo), photo.digest, common) for photo in photos}
    found: dict[Photo, Arrays] = {}

    def missing(among: Sequence[Photo]) -> list[Photo]:
        for photo in among:
            if photo not in found and (arrays := cache.get(keys[photo])) is not None:
                found[photo] = arrays
        return [photo for photo in among if photo not in found]

    if wanted := set(missing(photos)):
        work = begin()
        chunks = [photos[at : at + CHUNK] for at in range(0, len(photos), CHUNK)]
        tasks = {digest([keys[photo] for photo in chunk]): chunk for chunk in chunks if wanted.intersection(chunk)}
        with renderer.reporter.bar(label, len(wanted)) as advance:

            def compute(chunk: Sequence[Photo]) -> None:
                todo = missing(chunk)
                advance(len(wanted.intersection(chunk)) - len(todo))
                for photo, arrays in _batches(inverter, label, work, todo):
                    found[photo] = arrays
                    cache.put(keys[photo], arrays)
                    advance(1)

            share_out(cache, tasks, compute)
    return {name: np.stack([found[photo][name] for photo in photos]) for name in found[photos[0]]}
