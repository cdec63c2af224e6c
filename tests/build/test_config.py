import os
import subprocess
import sys

import pytest

from studies import GENERATOR, RANDOM, SCORER, direction, run


def test_every_mistake_is_reported_at_once_with_the_nearest_valid_name(study):
    entries = (
        direction("A", "svm", attribute="Secnod")
        + direction("B", "sfea")
        + direction("C", "file", path="gone.npy", spcae="z")
    )
    study.write(
        entries, GENERATOR + "\ntruncaton = 1", walks='steps = 1\ncentre = "middle"\ncuont = 3', more="[picture]"
    )
    result = run("build", study.path, "--out", study.out)
    assert result.exit_code == 1
    for expected in [
        "walkatlas.toml has 9 problems",
        'generator.truncaton: unknown key. Did you mean "truncation"?',
        "walks.steps: input should be greater than or equal to 2 (found 1)",
        "walks.centre: input should be 'neutral', 'origin' or 'code' (found 'middle')",
        'walks.cuont: unknown key. Did you mean "count"?',
        'directions["A"].attribute: there is no attribute "Secnod". Did you mean "Second"?',
        'directions["B"]: there is no method "sfea". Did you mean "sefa"?',
        'directions["C"].path: there is no file',
        'directions["C"].spcae: unknown key. Did you mean "space"?',
        'picture: unknown key. Did you mean "pictures"?',
    ]:
        assert expected in result.output
    assert not study.out.exists()


@pytest.mark.parametrize(
    ("sections", "expected"),
    [
        ({"directions": ""}, "directions: this is required"),
        ({"directions": RANDOM + "\n" + RANDOM.replace("Chance", "chance")}, 'two are called "chance"'),
        ({"directions": RANDOM.replace("[[", "[").replace("]]", "]")}, "under the heading [[directions]]"),
        (
            {"directions": '[[directions]]\nname = "A"\nMethod = "random"'},
            'method is missing. Did you mean it by "Method"',
        ),
        ({"directions": direction("A", "random", layers="3-1")}, "a range must rise"),
        ({"directions": direction("A", "random", layers=[0])}, "layers needs a W space"),
        ({"directions": direction("A", "random", space="W")}, "has no W space"),
        ({"generator": 'python = "models.py:generator"'}, "latent_size is missing"),
        ({"generator": ""}, "give either checkpoint"),
        ({"generator": GENERATOR.replace("models.py:", "models.py.")}, 'such as "models.py:generator"'),
        ({"generator": GENERATOR.replace(":generator", ":generatr")}, 'Did you mean "generator"'),
        ({"generator": GENERATOR + '\nfeature_layer = "shrnk"'}, 'Did you mean "shrink"'),
        ({"generator": 'checkpoint = "C:\\Users\\me\\g.pkl"'}, "write / for each backslash"),
        ({"scorers": SCORER.replace("Second", "First")}, '"First" is there more than once'),
        ({"walks": "live = true"}, "Move it above the first [section]"),
        ({"walks": "extent = nan"}, "walks.extent"),
        ({"walks": "count = 100000000"}, "less than or equal to 1000000"),
        ({"walks": "classes = [1]"}, "the generator has none"),
        ({"walks": "count = = 3"}, "is not valid TOML"),
        ({"walks": "count = true"}, "walks.count: true is not a value that this key takes"),
        ({"title": " "}, "title: string should have at least 1 character"),
        ({"walks": "centre = “code”"}, "straight quotes"),
        ({"walks": "steps\u00a0= 3"}, "no-break space"),
        ({"top": "```toml"}, "Remove the lines of ```"),
        ({"top": "live = True"}, "in small letters"),
        ({"walks": "count = 1000000\nsteps = 101", "scorers": ""}, "505,000,000 numbers, and the limit is"),
        ({"directions": direction("A", "pca", rank="0-999") + RANDOM}, "1,001 directions, and the limit is 1,000"),
    ],
)
def test_a_mistake_is_named(study, sections, expected):
    assert expected in study.refusal(**sections)


def test_a_folder_without_a_config_points_to_init(tmp_path):
    result = run("build", tmp_path)
    assert result.exit_code == 1 and "walkatlas init" in result.output


def test_an_unusable_device_is_named(study):
    result = run("build", study.write().path, "--out", study.out, "--device", "cuda:99")
    assert result.exit_code == 1 and '"cuda:99"' in result.output and "cpu" in result.output


def test_files_as_windows_saves_them_give_the_same_site(study):
    entry = direction("A", "svm", attribute="First")
    clean = study.build(entry).index
    (study.path / "lists").mkdir()
    (study.path / "lists" / "names.txt").write_bytes(b"\xef\xbb\xbfFirst \r\n\r\nSecond\r\n Blend\r\nFlat\r\n\r\n")
    scorer = "[[scorers]]\npython = 'models.py:scorer'\nattributes = 'lists\\names.txt'"
    config = study.write(
        direction("A", "SVM", attribute="first", space="Z"), scorers=scorer, walks='centre = "Neutral"'
    )
    path = config.path / "walkatlas.toml"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    # The provenance keeps each name as it was typed.
    assert study.rebuild().index | {"provenance": None} == clean | {"provenance": None}
    (study.path / "lists" / "names.txt").write_text("First\nSecond\nBlend\nFlat", encoding="utf-16")
    assert "names.txt is not UTF-8" in study.refusal(scorers=scorer)


def test_help_and_reading_a_site_import_nothing_heavy(study):
    study.build()
    script = f"""
import sys, walkatlas, walkatlas.cli
assert not {{"numpy", "pydantic", "rich"}} & set(sys.modules)
walkatlas.cli.main(["export", {str(study.out)!r}, "--out", {str(study.path / "tables")!r}], standalone_mode=False)
assert not {{"torch", "sklearn", "umap"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert (study.path / "tables" / "scores.csv").exists()


def test_a_name_that_the_terminal_cannot_show_does_not_stop_a_command(tmp_path):
    command = [sys.executable, "-m", "walkatlas", "init", tmp_path / "研究"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert b"walkatlas build" in done.stdout
