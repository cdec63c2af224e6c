"""Records that were spoilt on the way, or written wrongly."""

import shutil

import msgpack
import numpy as np
import pytest

from browser.fuzzing import fuzz_record, page_with, record_at, replaced, write_twin
from browser.test_faults import alert
from walkatlas.bundle.reader import Site

DETAIL = ("directions", 0, "detail")
RECORDS = {
    "index": ((), ["explore", "overview", "compare"]),
    "detail": (DETAIL, ["explore", "bias"]),
    "findings": (("directions", 0, "findings"), ["explain", "bias", "curves"]),
    "overview": (("overview",), ["overview", "compare", "code", "bias", "explain", "curves"]),
}
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a2146\nsize 12345\n"


@pytest.fixture(scope="module")
def site(planted, tmp_path_factory):
    """A copy to spoil."""
    return Site(shutil.copytree(planted.folder, tmp_path_factory.mktemp("spoilt") / "site"))


@pytest.mark.parametrize("count", [2, pytest.param(None, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", RECORDS)
def test_a_wrong_type_or_shape_names_the_file(reader, site, kind, count):
    fuzz_record(reader, site, *RECORDS[kind], count)


def test_anything_else_in_a_twins_place_is_named(visit, make_site):
    site = make_site(walks=8, directions=1, pictures=False)
    columns = site.detail("Direction 0")["columns"]
    path, other = (site.folder / f"data/{columns[name]['shards'][0]}.js" for name in ("effect", "r2"))
    text, reader = path.read_text(), visit(site)
    one_letter_off = text[:120] + "AB"[text[120] == "A"] + text[121:]
    for content in [
        "",
        "<!doctype html><h1>Not found</h1>",
        POINTER,
        one_letter_off,
        other.read_text(),
        "walkatlasRecord()",
    ]:
        path.write_text(content)
        reader.reload()
        assert f"data/{path.name} is damaged" in alert(reader), content[:40]


def test_sizes_far_beyond_the_bytes_are_refused(reader, site):
    index = replaced(site.index, ("walks", "count"), 2**40)
    for name, column in index["walks"]["columns"].items():
        column["shape"][name == "start"] = 2**40
    # Arrays within arrays, each of which claims thirty million items.
    nested = b"\xdd\x01\xc9\xc3\x80" * 40
    for content, words in [(index, f"does not hold {2**40} values"), (nested, "is damaged")]:
        reader.page.goto(page_with(site, (), content).as_uri())
        reader.settle()
        assert words in alert(reader)


@pytest.mark.parametrize(("name", "value"), [("effect", np.nan), ("r2", 2), ("projection", np.inf)])
def test_a_value_that_cannot_be_drawn_is_refused(read, site, name, value):
    detail = record_at(site, DETAIL)
    (shard,) = (shards := detail["columns"][name]["shards"])
    record = site.record(shard)
    shards[0] = write_twin(site, msgpack.packb(record | {"data": np.float32(value).tobytes() + record["data"][4:]}))
    assert f"{shards[0]}.js is damaged: a value is out of range" in alert(read(page_with(site, DETAIL, detail)))


def test_a_transposed_column_is_refused(read, site):
    detail = record_at(site, DETAIL)
    detail["columns"]["effect"]["shape"].reverse()
    assert "record.columns.effect.shape is missing or wrong" in alert(read(page_with(site, DETAIL, detail)))


def test_a_file_that_comes_back_needs_no_reload(visit, site):
    path = site.folder / f"data/{site.index['overview']}.js"
    away = path.rename(path.with_suffix(".away"))
    reader = visit(site, "#page=overview")
    away.rename(path)
    assert "is missing" in alert(reader)
    reader.press("Bias")
    reader.assert_sound()


def test_a_group_of_no_repeats_is_refused(read, site):
    overview = replaced(record_at(site, ("overview",)), ("groups", 0, "directions"), [])
    assert "groups[0].directions is missing" in alert(read(page_with(site, ("overview",), overview), "#page=compare"))
