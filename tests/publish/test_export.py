import csv

import numpy as np
import pytest

import walkatlas
from studies import SCORER, direction, run
from synthetic import write_site


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_tables_hold_the_sites_numbers(tmp_path):
    site = walkatlas.open_site(write_site(tmp_path / "site", walks=5, classes=2, extras=True))
    assert run("export", site.folder, "--out", tmp_path).exit_code == 0
    scores, fits, summary = (table(tmp_path / f"{name}.csv") for name in ("scores", "fits", "summary"))
    assert ",".join(scores[0]) == "direction,walk,step,t,attribute,score"
    assert ",".join(fits[0]) == "direction,walk,attribute,slope,intercept,effect,r2,rmse,mae"
    assert ",".join(summary[0]).startswith(
        "direction,target,target_effect,lead,attributes_moved,consistency,informativeness,"
    )
    assert (len(scores), len(fits), len(summary)) == (3 * 5 * 7 * 6, 3 * 5 * 6, 3)
    arrays = {name: (site.scores(name), site.fits(name)._asdict()) for name in site.directions}
    for row in scores:
        place = int(row["walk"]), int(row["step"]), site.attributes.index(row["attribute"])
        assert np.float32(row["score"]) == arrays[row["direction"]][0][place]
        assert float(row["t"]) == pytest.approx(-2 + place[1] * 2 / 3)
    for row in fits:
        for name, values in arrays[row["direction"]][1].items():
            assert np.float32(row[name]) == values[int(row["walk"]), site.attributes.index(row["attribute"])]
    assert [(row["target"], row["lead"]) for row in summary[:2]] == [
        ("Attribute_0", "Attribute_0"),
        ("", "Attribute_1"),
    ]
    assert float(summary[0]["target_effect"]) == pytest.approx(site.effects("Direction 0")["Attribute_0"])
    assert table(tmp_path / "walks.csv")[1]["class"] == "Class 1"
    assert np.float32(table(tmp_path / "starts.csv")[7]["score"]) == site.starting_attributes()[1, 1]
    assert (
        np.float32(table(tmp_path / "distances.csv")[0]["distance"])
        == site.distances("Direction 0")["pixel distance"][0, 0]
    )
    assert np.float32(table(tmp_path / "projection.csv")[1]["y"]) == site.projection("Direction 0")[1, 1]
    assert table(tmp_path / "agreement.csv")[0]["pearson"] == "0.81"
    assert table(tmp_path / "effects.csv")[1]["side_effect"] == "True"


def test_names_stay_text(study, tmp_path):
    study.build(
        direction('=1+1, 100%s \\"é\\"', "random"),
        scorers=SCORER.replace("First", "@SUM(A1)").replace("Second", "年齢 %d"),
    )
    run("export", study.out, "--out", tmp_path / "tables")
    for name in ("scores", "fits", "effects"):
        rows = table(tmp_path / "tables" / f"{name}.csv")
        assert {row["direction"] for row in rows} == {'\'=1+1, 100%s "é"'}
        assert [row["attribute"] for row in rows[:2]] == ["'@SUM(A1)", "年齢 %d"]


def test_someone_elses_table_is_not_overwritten(tmp_path):
    write_site(tmp_path / "site")
    assert [run("export", tmp_path / "site", "--out", tmp_path).exit_code for _ in range(2)] == [0, 0]
    (tmp_path / "summary.csv").write_text("my,own\n")
    result = run("export", tmp_path / "site", "--out", tmp_path)
    assert result.exit_code == 1 and "summary.csv is not a table that walkatlas wrote" in result.output
    assert (tmp_path / "summary.csv").read_text() == "my,own\n"
    assert "not a walkatlas site" in run("export", tmp_path, "--out", tmp_path / "x").output


def test_a_table_that_was_edited_since_is_not_overwritten(tmp_path):
    command = ["export", write_site(tmp_path / "site"), "--out", tmp_path]
    run(*command)
    assert table(tmp_path / "summary.csv")[0]["f1"] == "0.92"
    with (tmp_path / "rules.csv").open("a") as file:
        file.write("my note")
    assert "has been edited" in run(*command).output and (tmp_path / "rules.csv").read_text().endswith("my note")
