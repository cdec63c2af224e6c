"""Reading photos in the shapes and formats that they come in, and filtering them."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from inversion.albums import inverted, name_of, photos_record, sections, write_photos
from walkatlas.errors import WalkatlasWarning
from walkatlas.photos.album import Album, Framing

FRAMING = Framing(3, 32, 32)
ACROSS = np.linspace(20, 235, 32).astype(np.uint8)
PIXELS = np.stack(np.broadcast_arrays(ACROSS[None], ACROSS[:, None], np.uint8(90)), axis=-1)
IMAGE = Image.fromarray(PIXELS)


def difference(path, expected=PIXELS, framing=FRAMING):
    return np.abs(framing.pixels(path).astype(int) - expected).mean()


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff", "bmp", "avif", "jp2", "ppm", "gif"])
def test_common_formats(tmp_path, suffix):
    IMAGE.save(tmp_path / f"a.{suffix}")
    assert difference(tmp_path / f"a.{suffix}") < 4


def test_heic_as_phones_save_it():
    """A stored copy of IMAGE, since the library that reads this format cannot write it."""
    assert difference(Path(__file__).with_name("gradient.heic")) < 4


@pytest.mark.parametrize("suffix", ["jpg", "png", "tiff", "webp"])
def test_a_rotated_photo_that_is_not_square_is_set_upright_and_cropped(tmp_path, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    ImageOps.expand(IMAGE, (16, 0), "red").rotate(90, expand=True).save(
        tmp_path / f"a.{suffix}", exif=exif, quality=100
    )
    assert difference(tmp_path / f"a.{suffix}") < 4


def test_padding_keeps_the_whole_photo(tmp_path):
    IMAGE.crop((0, 4, 32, 28)).save(tmp_path / "a.png")
    barred = PIXELS * ((np.arange(32) >= 4) & (np.arange(32) < 28))[:, None, None]
    assert difference(tmp_path / "a.png", barred, Framing(3, 32, 32, "pad")) == 0


def test_grey_deep_transparent_and_cmyk_photos(tmp_path):
    grey = PIXELS[..., :1]
    Image.fromarray(grey[..., 0]).save(tmp_path / "grey.png")
    Image.fromarray(grey[..., 0].astype(np.uint16) * 257).save(tmp_path / "deep.png")
    IMAGE.convert("CMYK").save(tmp_path / "cmyk.tiff")
    solid = np.broadcast_to(np.arange(32)[None, :, None] < 16, grey.shape)
    Image.fromarray(np.concatenate([PIXELS, solid * np.uint8(255)], axis=-1)).save(tmp_path / "alpha.png")
    assert difference(tmp_path / "grey.png", grey) == difference(tmp_path / "deep.png", grey) == 0
    assert difference(tmp_path / "cmyk.tiff") == difference(tmp_path / "alpha.png", np.where(solid, PIXELS, 255)) == 0
    assert Framing(1, 16, 8).pixels(tmp_path / "cmyk.tiff").shape == (16, 8, 1)


def test_unreadable_files_and_copies_are_named_and_skipped(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("good.jpg", "sub/again.jpg"):
        IMAGE.save(tmp_path / name)
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "good.jpg").read_bytes()[:-40])
    for name in ("page.png", ".DS_Store", "Thumbs.db"):
        (tmp_path / name).write_text("<html>")
    with pytest.warns(WalkatlasWarning) as said:
        album = Album.read(tmp_path)
    assert [str(each.message).rpartition(": ")[2] for each in said] == ["cut.jpg, page.png.", "sub/again.jpg."]
    assert (list(map(album.name, album.photos)), album.unreadable, album.copies) == (["good.jpg"], 2, 1)


def test_a_few_examples_filter_the_folder(study):
    write_photos(study, 60)
    random = np.random.default_rng(0)
    for number in range(12):
        Image.fromarray(random.integers(0, 256, (8, 6, 3), np.uint8)).save(study.path / f"photos/junk-{number}.png")
    examples = 'keep = "photos/street-00*"\ndrop = "photos/junk-[0-3].png"'
    record = photos_record(study.build(**sections(examples)))
    assert (record["counts"]["read"], record["counts"]["kept"]) == (72, 60)
    assert record["curation"] == {"keep": 10, "drop": 4, "accuracy": 1}
    assert {photo.path.name for photo in inverted(study).curated.kept} == set(map(name_of, range(60)))
    (listing,) = study.cache.glob("dropped/*")
    assert listing.read_text().split() == sorted(f"junk-{number}.png" for number in range(12))
    both = 'keep = "photos/*"\ndrop = "photos/junk-3.png"'
    assert "photos.keep and photos.drop both hold" in study.refusal(**sections(both))
