"""Directions from the table, their tests, and what the site gives away."""

import base64
import os
import re
import struct
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import walkatlas
from inversion.albums import (
    COUNT,
    INCOME,
    QUICK,
    SECRET,
    TABLES,
    area_of,
    inversion,
    name_of,
    photos_record,
    sections,
    write_photos,
)
from studies import direction, run
from walkatlas.photos.holdout import LEVEL, p_value, split

HEALTH = direction("Health", "metadata", rank_one="highest")
KIND = direction("Kind", "metadata", high="harbourside")


def test_each_kind_of_column_gives_its_true_direction_and_a_shuffled_one_is_marked(study):
    write_photos(study)
    rows = (study.path / "areas.csv").read_text().splitlines()
    rows[1:4] = [re.sub(",[^,]*", ",", row, count=1) for row in rows[1:4]]
    (study.path / "areas.csv").write_text("\n".join(rows))
    inversions = QUICK + inversion("Slower", "optimise", steps=6)
    entries = INCOME + HEALTH + KIND + direction("Shuffled", "metadata", inversion="slower")
    vectors = study.vectors(entries, **sections(inversions=inversions))
    assert vectors["Income"][0] > 0.9 and vectors["Kind"][1] > 0.9
    assert vectors["Health"][:2].min() > 0.5 > np.abs(vectors["Health"][2:]).max()
    income, health, kind, shuffled = photos_record(study.site)["dimensions"]
    assert (income["high"], income["low"], income["blanks"], income["held_out"]) == (38, 38, 6, 16)
    assert (health["high"], kind["high"] + kind["low"], shuffled["inversion"]) == (40, COUNT, 1)
    for real in (income, health, kind):
        assert [(row["f1"] > 0.8, row["chance"]) for row in real["results"]] == [(True, False)] * 2
    assert [row["chance"] for row in shuffled["results"]] == [True, True]
    marked = study.site.direction("Shuffled")
    assert marked["training"]["chance"] and "no better than chance" in marked["origin"]


def test_a_study_too_small_to_beat_chance_says_so(study):
    write_photos(study, 60)
    site = study.build(INCOME, **sections())
    assert photos_record(site)["dimensions"][0]["too_few"] and "Too few" in site.direction("Income")["origin"]


def test_several_are_made_mutually_orthogonal_in_any_order(study):
    write_photos(study)
    free = study.vectors(INCOME + HEALTH, **sections())
    keys = sections(f'{TABLES}\northogonal = ["health", "Income"]')
    first, second = study.vectors(INCOME + HEALTH, **keys), study.vectors(HEALTH + INCOME, **keys)
    assert free["Income"] @ free["Health"] > 0.3 and abs(first["Income"] @ first["Health"]) < 1e-9
    assert first["Income"] @ free["Income"] == pytest.approx(first["Health"] @ free["Health"])
    np.testing.assert_allclose(first["Income"], second["Income"], atol=1e-9)


@given(st.integers(0, 1000), st.booleans())
def test_the_held_out_fifth_is_balanced_and_shares_no_area_with_training(seed, mixed):
    random = np.random.default_rng(seed)
    groups = random.integers(0, 100, 400)
    labels = random.integers(0, 2, 400) if mixed else (groups < 45).astype(int)
    train, test = split(labels, groups, seed)
    assert not set(groups[train]) & set(groups[test])
    assert 2 * labels[test].sum() == test.sum() and 0.14 < test.mean() < 0.24 and train.mean() > 0.75


def test_neighbours_that_look_alike_do_not_make_chance_look_real():
    random, groups = np.random.default_rng(0), np.arange(12).repeat(20)
    tries = [
        p_value(random.normal(size=12)[groups] + random.normal(0, 0.1, 240), groups % 2, groups) for _ in range(200)
    ]
    assert np.mean(np.array(tries) < LEVEL) < 0.08


def every_byte(folder):
    """The site's files and their names, with what is in base64 decoded too."""
    contents = [path.name.encode() + path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    coded = [text for content in contents for text in re.findall(rb"[A-Za-z0-9+/]{40,}={0,2}", content)]
    return b"\n".join(
        [*contents, *(base64.b64decode(text.rstrip(b"=")[: len(text.rstrip(b"=")) // 4 * 4]) for text in coded)]
    )


@pytest.mark.parametrize("choice", ["", 'show = "photos/street-00*"\nwalk = true'])
def test_the_site_holds_no_file_name_exif_text_key_or_cell(study, choice):
    for number, w in enumerate(write_photos(study)):
        np.save(study.path / f"street-{number:03}.npy", w)
    keys = f'{TABLES}\nkeep = "photos/street-0[0-7]*"\ndrop = ["photos/street-149.png"]\n{choice}'
    inversions = QUICK + inversion("Imported", "file", latents="street-*.npy")
    site = study.build(INCOME + KIND, **sections(keys, inversions, more="[compass]\npool = 20"))
    content = every_byte(study.out).lower()
    assert b"income" in content and {"compass", "sliders"} <= site.index.keys()
    incomes = [row.split(",")[1] for row in (study.path / "areas.csv").read_text().splitlines()[1:]]
    for text in [
        "street-",
        SECRET,
        "E0100",
        "Harbourside",
        "Moorland",
        str(study.path),
        *(cell[:7] for cell in incomes),
    ]:
        assert text.lower().encode() not in content, text
    assert not any(struct.pack(f"{order}d", float(cell)).lower() in content for cell in incomes for order in "<>")
    assert bool(photos_record(site)["shown"]) == bool(choice)


def test_by_default_no_picture_or_code_on_the_site_depends_on_a_photo(study):
    """Apart from walks along directions from the table, a site with photos has the files of one without."""
    write_photos(study, 20)
    keys = sections("", more='[compass]\npool = 20\n[sliders]\ndirections = ["Chance"]')
    with_photos = study.build(**keys)
    sprites = {path.name for path in study.out.glob("sprites/*")}
    without = study.build(**keys | {"more": keys["more"].partition("[photos]")[0]})
    assert sprites and sprites == {path.name for path in study.out.glob("sprites/*")}
    assert all(with_photos.index[key] == without.index[key] for key in ("walks", "compass", "sliders", "directions"))


@pytest.mark.parametrize(
    ("entries", "keys", "expected"),
    [
        (direction("Incme", "metadata"), TABLES, 'no column "Incme". Did you mean "income"?'),
        (direction("Kind", "metadata"), TABLES, 'as in high = "Harbourside"'),
        (direction("Income", "metadata", space="z"), TABLES, "have no Z"),
        (direction("Income", "metadata", inversion="Quik"), TABLES, 'Did you mean "Quick"?'),
        (INCOME, "", "needs a [photos] section with a folder and a table"),
        (INCOME, f"{TABLES}\ntabel = 1", 'photos.tabel: unknown key. Did you mean "table"?'),
        (INCOME, 'table = "areas.csv"\nlookup = "places.csv"', "lookup needs key"),
        (INCOME + HEALTH, f'{TABLES}\northogonal = ["Income", "Helth"]', 'Did you mean "Health"?'),
        (direction("A", "random", space="z"), "walk = true", "no Z to walk in"),
        (direction("A", "random", centre="neutral"), "walk = true", "centred on its own code"),
    ],
)
def test_mistakes_are_refused_before_long_work(study, entries, keys, expected):
    write_photos(study, 40)
    assert expected in study.refusal(entries, **sections(keys))
    assert study.computed()["generator"] < 40


def test_a_dry_run_counts_the_photos(study):
    write_photos(study, 40)
    study.write(INCOME, **sections())
    assert "Photos to invert:  40" in run("build", study.path, "--dry-run", "--cache", study.cache).output


@pytest.mark.slow
def test_two_processes_build_what_one_does(study, tmp_path):
    write_photos(study)
    study.write(INCOME, **sections(inversions=QUICK + inversion("Own", "train", samples=64, steps=8, width=4)))
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    loopback = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    build = ["-m", "walkatlas", "build", study.path, "--out", tmp_path / "ranks", "--cache", tmp_path / "shared"]
    subprocess.run([*torchrun, *loopback, *build], check=True, timeout=240)
    frames, together, alone = study.computed()["generator"], walkatlas.open_site(tmp_path / "ranks"), study.rebuild()
    assert frames < 1.1 * study.computed()["generator"], "no photo is inverted twice"
    np.testing.assert_allclose(together.scores("Income"), alone.scores("Income"), atol=1e-3)


@pytest.mark.parametrize("source", ["key", "column", "finer key", "lookup", "folders"])
def test_areas_are_held_out_whole_however_the_study_shows_them(study, source):
    write_photos(study)
    kinds = [row.split(",")[3] for row in (study.path / "areas.csv").read_text().splitlines()[1:]]
    if source == "folders":
        for number in range(COUNT):
            photo = study.path / "photos" / name_of(number)
            os.renames(photo, photo.parent / area_of(number) / photo.name)
    rows = [("file", "door", "kind", "Borough")]
    rows += [(name_of(number), f"D{number}", kinds[number // 2], area_of(number)) for number in range(COUNT)]
    own = {"lookup": (1, 2), "folders": (0, 2)}.get(source, (0, 1, 2, 3))
    for file, columns in [("t.csv", own), ("l.csv", (0, 1, 3))]:
        (study.path / file).write_text("".join(",".join(row[at] for at in columns) + "\n" for row in rows))
    keys = {"key": 'key = "Borough"', "finer key": 'key = "door"', "lookup": 'key = "door"\nlookup = "l.csv"'}
    site = study.build(KIND, **sections(f'table = "t.csv"\n{keys.get(source, "")}'))
    (kind,) = photos_record(site)["dimensions"]
    assert kind["held_out"] == 2 * kind["held_out_areas"] and not kind["results"][0]["chance"]
    assert (b"borough" in every_byte(study.out).lower()) <= (source == "key")
