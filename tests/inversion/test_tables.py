"""Tables as spreadsheets save them, and their join to photos."""

import warnings

import numpy as np
import openpyxl
import pytest
from PIL import Image

from walkatlas import WalkatlasError
from walkatlas.errors import WalkatlasWarning
from walkatlas.photos.album import Album, Photo
from walkatlas.photos.join import join
from walkatlas.photos.settings import PhotoSettings
from walkatlas.tables import read_table

NAMES = ["a.jpg", "north/B.JPG", "007.png", "café.jpg"]
EXPECTED = [1250.5, 0.5, np.nan, -3]


def joined(folder, text, names=NAMES, file="t.csv", **keys):
    """The join, the photos and the warnings."""
    if text is not None:
        (folder / file).write_bytes(text.encode())
    album = Album(folder, [Photo(folder / name, name) for name in names], 0, 0)
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        result = join(PhotoSettings.model_construct(table=folder / file, **keys), album, ["income"])
    return result, album.photos, " ".join(str(each.message) for each in said)


@pytest.mark.parametrize(
    "text",
    [
        "file,income\na.jpg,1250.5\nnorth/B.JPG,0.5\n007.png,\ncafé.jpg,-3\n",
        "\ufeffIncome, 2019;;\r\n;;\r\n;INCOME;File\r\n;1.250,5;A.JPG\r\n;;\r\n;0,5;b.jpg\r\n;n/a;7\r\n"
        ";−3;cafe\u0301\r\n",
        'id\tphoto\t Income \n1\ta\t"£1,250.50"\n2\tC:\\all\\north\\b.jpg\t50%\n3\t007\n4\tCafé.jpg\t(3)\n',
        "sep=;\nfile;income\na.jpg;1\u00a0250,5\nB.JPG;,5\nfile;income\n007.png;#DIV/0!\ncafé.jpg;-3,0",
    ],
)
def test_every_saving_reads_as_the_clean_one(tmp_path, text):
    result, photos, said = joined(tmp_path, text)
    np.testing.assert_array_equal(result.values("income", photos), EXPECTED)
    assert not said


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "The data is on the next sheet"])
    sheet = book.create_sheet("Data")
    for row in [["Indices"], [], ["Photo", "Income"], ["a.jpg", 1250.5], ["B", "0,5"], [7, None], ["café", -3]]:
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    result, photos, _ = joined(tmp_path, None, file="t.xlsx")
    np.testing.assert_array_equal(result.values("income", photos), EXPECTED)
    with pytest.raises(WalkatlasError, match="cannot be read as a workbook"):
        joined(tmp_path, "not a workbook", file="t.xlsx")


def test_a_mark_that_may_be_for_thousands_is_never_guessed_when_the_order_depends_on_it(tmp_path):
    text = "file;income\na.jpg;12.345\nB.JPG;987\n"
    result, photos, _ = joined(tmp_path, text, NAMES[:2])
    with pytest.raises(WalkatlasError, match=r'line 2: "12.345" .* set decimal'):
        result.values("income", photos)
    assert joined(tmp_path, text, NAMES[:2], decimal=",")[0].values("income", photos).tolist() == [12345, 987]
    for telling in (
        "file;income;share\na.jpg;12.345;0,5\nB.JPG;987;1",
        'file,income,share\na.jpg,"12,345",.5\nb,987,1',
    ):
        assert joined(tmp_path, telling, NAMES[:2])[0].values("income", photos).tolist() == [12345, 987]
    harmless = joined(tmp_path, "file;income\na.jpg;12,345\nB.JPG;9,870\n", NAMES[:2])[0].values("income", photos)
    assert harmless[0] > harmless[1]


def test_unmatched_and_duplicate_rows_are_reported(tmp_path):
    text = "file,income\na.jpg,1\ngone.jpg,2\nA.jpg,1.0\nB.JPG,3\nB.JPG,4\n007.png,5\nTotal,many\n"
    result, photos, said = joined(tmp_path, text)
    np.testing.assert_array_equal(result.values("income", photos), [1, np.nan, 5, np.nan])
    assert (result.unmatched_rows, result.duplicate_rows) == (2, 3)
    for part in ["left out. Lines: 3, 8.", "used once. Lines: 4.", "disagree, and are all left out. Lines: 5, 6."]:
        assert part in said
    assert "2 photos have no row in t.csv, and train no direction: café.jpg, north/B.JPG." in said


def test_a_name_that_two_photos_share_matches_neither(tmp_path):
    names = ["east/a.jpg", "west/a.jpg", "east/b.jpg"]
    result, photos, _ = joined(tmp_path, "file,income\na.jpg,1\nwest/a.jpg,2\nwest/b.jpg,3\n", names)
    np.testing.assert_array_equal(result.values("income", photos), [np.nan, 2, np.nan])


def test_a_second_table_joins_by_key(tmp_path):
    (tmp_path / "p.tsv").write_text("lsoa11\tphoto\n01\ta.jpg\ne2 \tB.JPG\n1\t007.png\n\tcafé.jpg\n")
    keys = {"lookup": tmp_path / "p.tsv", "key": "Area code", "lookup_key": "LSOA11"}
    result, photos, _ = joined(tmp_path, "area_code,income\n1,10\nE2,20\n,30\nE9,40\n", **keys)
    np.testing.assert_array_equal(result.values("income", photos), [10, 20, 10, np.nan])
    assert result.groups(photos).tolist() == [0, 1, 0, 2]


def test_two_words_need_their_high_side_named(tmp_path):
    result, photos, _ = joined(tmp_path, "file,income\na.jpg,Rich\nB.JPG,poor\n007.png,\ncafé.jpg,RICH\n")
    np.testing.assert_array_equal(result.values("income", photos, "rich"), [1, 0, np.nan, 1])
    with pytest.raises(WalkatlasError, match="Say which is high"):
        result.values("income", photos)
    with pytest.raises(WalkatlasError, match='Did you mean "poor"'):
        result.values("income", photos, "poorr")


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("area,income\nE1,1\n", NAMES, "add lookup and key"),
        ("row,photo,income\n1,2,5\n2,1,6\n", ["1.jpg", "2.jpg"], "Say which with file_column"),
        ("", NAMES, "no header row"),
    ],
)
def test_a_table_that_cannot_be_joined_is_refused(tmp_path, text, names, expected):
    with pytest.raises(WalkatlasError, match=expected):
        joined(tmp_path, text, names)


def test_a_misspelt_column_is_answered_with_the_nearest(tmp_path):
    (tmp_path / "t.csv").write_text("A title\nfile;income\na.jpg;0,5\n")
    with pytest.raises(WalkatlasError, match=r'no column "incme"\. Did you mean "income"'):
        read_table(tmp_path / "t.csv", ["incme"]).column("incme")


def test_a_row_may_name_any_copy_of_a_photo(tmp_path):
    for name, colour in [("a.png", "red"), ("b.png", "red"), ("c.png", "blue")]:
        Image.new("RGB", (4, 4), colour).save(tmp_path / name)
    (tmp_path / "t.csv").write_text("file,income\nb.png,1\nc.png,2\n")
    with pytest.warns(WalkatlasWarning, match="count as the same photo: b.png"):
        album = Album.read(tmp_path)
    result = join(PhotoSettings.model_construct(table=tmp_path / "t.csv"), album, ["income"])
    assert result.values("income", sorted(album.photos, key=album.name)).tolist() == [1, 2]


def test_a_name_written_exactly_is_not_confused_with_a_similar_one(tmp_path):
    result, photos, said = joined(
        tmp_path, "file,income\n07.jpg,1\n7.jpg,2\na.jpg,3\nA.jpg,4\n", ["7.jpg", "07.jpg", "a.jpg", "A.jpg"]
    )
    assert result.values("income", photos).tolist() == [2, 1, 3, 4] and not said


def test_duplicates_that_disagree_in_one_column_still_give_the_others(tmp_path):
    (tmp_path / "t.csv").write_text("file,income,health\na.jpg,1,5\na.jpg,1,6\n007.png,,7\n007.png,2,7\n")
    album = Album(tmp_path, [Photo(tmp_path / name, name) for name in ("a.jpg", "007.png")], 0, 0)
    with pytest.warns(WalkatlasWarning) as said:
        result = join(PhotoSettings.model_construct(table=tmp_path / "t.csv"), album, ["income", "health"])
    assert "left out of those. Lines: 2, 3." in str(said[-1].message)
    np.testing.assert_array_equal(result.values("income", album.photos), [1, 2])
    np.testing.assert_array_equal(result.values("health", album.photos), [np.nan, 7])
