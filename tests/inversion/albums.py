"""Photos of the analytic generator, whose true codes are known, and studies of them."""

import numpy as np
import torch
from PIL import Image

from analytic import OFFSET, SCALES, SIZE
from studies import MAPPED, direction
from walkatlas.config.reading import load_config
from walkatlas.config.study import Config
from walkatlas.photos.steps import invert_photos
from walkatlas.study.loading import Loader, open_workspace

COUNT = 200
FEATURES = 'features = "pixels"'
TABLES = 'table = "areas.csv"\nlookup = "places.csv"\nkey = "area"'
INCOME = direction("Income", "metadata")
SECRET = "Photographer Quillfeather"


def inversion(name, method, **keys):
    return direction(name, method, **keys).replace("[[directions]]", "[[inversions]]")


QUICK = inversion("Quick", "optimise", steps=3)


def picture(code):
    """As the analytic generator paints it."""
    levels = np.clip(np.round((code / 10 + 1) * 127.5), 0, 255).astype(np.uint8)
    return Image.fromarray(np.broadcast_to(levels[None, :, None], (8, SIZE, 3)).copy())


def name_of(number):
    return f"street-{number:03}.png"


def area_of(number):
    return f"E0100{number // 2:04}"


def write_photos(study, count=COUNT):
    """Returns their W codes. Two photos share an area, whose income follows entry 0, and health entries 0 and 1."""
    random = np.random.default_rng(0)
    shared = random.normal(size=(count // 2, SIZE))
    ws = (shared.repeat(2, 0) + 0.2 * random.normal(size=(count, SIZE))) * SCALES.numpy() + OFFSET.numpy()
    (study.path / "photos").mkdir()
    exif = Image.Exif()
    exif[0x013B] = SECRET
    for number, w in enumerate(ws):
        picture(w).save(study.path / "photos" / name_of(number), exif=exif)
    places = "".join(f"{name_of(number)},{area_of(number)}\n" for number in range(count))
    (study.path / "places.csv").write_text(f"photo,area\n{places}")
    income = np.round(5_000_000.5 + 900_000 * shared[:, 0]) + 0.25
    ranks = np.argsort(np.argsort(-shared[:, 0] - shared[:, 1])) + 1
    kinds = np.where(shared[:, 1] > 0.5, "Harbourside", "Moorland")
    rows = zip(map(area_of, range(0, count, 2)), income, ranks, kinds, random.permutation(income), strict=True)
    lines = "".join(",".join(map(str, row)) + "\n" for row in rows)
    (study.path / "areas.csv").write_text(f"area,income,health,kind,shuffled\n{lines}")
    return ws


def sections(photos=TABLES, inversions=QUICK, generator=MAPPED, more="[sliders]", **others):
    """Keyword arguments for `Folder.build`."""
    text = f'{more}\n[photos]\nfolder = "photos"\n{"" if "features" in photos else FEATURES}\n{photos}\n{inversions}'
    return {"generator": generator, "more": text, **others}


def photos_record(site):
    return site.photos


def loaded(study, batch=None):
    """The photos of the study as last written, checked but not yet inverted."""
    study.log.write_text("")
    return Loader(load_config(study.path, Config), open_workspace(study.cache, "cpu", batch, True)).run(
        lambda each: each.photos
    )


def inverted(study, batch=None):
    with torch.no_grad():
        return invert_photos(loaded(study, batch))


def by_name(photos, values):
    """Rows for the kept photos, put in the order of their file names."""
    return values[np.argsort([photo.path.name for photo in photos.curated.kept])]
