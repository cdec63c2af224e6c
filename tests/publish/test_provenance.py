import hashlib
from pathlib import Path

import numpy as np
import torch

from analytic import ATTRIBUTES, MIXING
from articles import contents
from studies import SCORER, direction
from walkatlas.study.redaction import Redactor


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def test_a_site_records_how_it_was_made_and_shows_it(study):
    path = study.path / study.save("age.npy", np.ones(6))
    made = study.build(direction("A", "file", space="z", path=str(path)), walks="seed = 5").provenance
    assert made["config"]["walks"]["steps"] == 7 and made["config"]["generator"]["truncation"] == 1
    assert made["config"]["directions"][0]["path"] == "age.npy"
    assert made["config"]["scorers"][0]["attributes"] == ATTRIBUTES
    assert made["seeds"]["walks"] == {"count": 10, "first": 5, "last": 14}
    assert made["seeds"]["population"]["first"] == 2**31
    inputs = {entry["name"]: entry["sha256"] for entry in made["inputs"]}
    assert inputs == {name: sha256((study.path / name).read_bytes()) for name in ("age.npy", "models.py")}
    assert made["models"][1] == {"role": "scorer", "name": "scorer", "sha256": sha256(MIXING.numpy().tobytes())}
    assert (made["versions"]["numpy"], made["device"]) == (np.__version__, "CPU")
    page = (study.out / "methods.html").read_text("utf-8")
    assert all(text in page for text in [*inputs.values(), made["versions"]["torch"], "5 to 14", "neutral"])


def test_methods_say_what_was_held_and_give_a_pixel_distance_no_model(study):
    entries = direction("A", "random") + direction("B", "random", seed=1, orthogonal_to=["A"])
    study.build(entries, scorers=f'{SCORER}\n[[scorers]]\nkind = "distance"')
    page = (study.out / "methods.html").read_text("utf-8")
    assert page.count("Made orthogonal to A.") == 1 and "pixel distance" in page and "dinov2" not in page


def test_the_same_study_gives_the_same_bytes_from_any_folder(study):
    study.add_code("def careful(**anything):\n    return Reader()")

    def build():
        home = study.path.as_posix()
        arguments = f'args = {{ weights = "{home}/models.py", home = "{home}", hf_token = "hunter2" }}'
        study.build(scorers=f"{SCORER.replace('models.py:scorer', f'{home}/models.py:careful')}\n{arguments}")
        return contents(study.out)

    first = build()
    study.path, study.out = study.path.rename(study.path.with_name("alice")), study.out.with_name("other")
    assert build() == first
    assert not [name for name, content in first.items() if b"hunter2" in content]


def test_addresses_paths_and_private_files_are_not_recorded(tmp_path):
    for name in ("alice.jpg", "bob.jpg"):
        (tmp_path / name).write_text(name)
    redactor = Redactor()
    config = {
        "title": "/r/faces and/or C:\\",
        "generator": {"checkpoint": "https://alice:hunter2@example.org/g.pkl?key=hunter2#alice"},
        "scorers": [{"model": "google/siglip", "args": {"a": "C:\\Users\\alice\\w.pt", "b": ["../alice"], "c": 2**70}}],
        "walks": {"codes": sorted(tmp_path.iterdir())},
        "photos": {"folder": tmp_path, "table": tmp_path / "bob.jpg"},
        "directions": [
            {"args": {"/home/alice": "/home/alice.b", "u": "s3://b/alice", "v": "bob@host:x", "hf_key": "hunter2"}}
        ],
        "inversions": [{"args": {"mask": "~alice/x.png", "mean": torch.ones(1)}, "home": Path.home()}],
    }
    plain = redactor.plain(config, "")
    assert plain["title"] == config["title"] and plain["scorers"][0]["model"] == "google/siglip"
    assert plain["generator"]["checkpoint"] == "https://example.org/g.pkl"
    assert plain["scorers"][0]["args"]["a"] == "(text)" and plain["walks"]["codes"] == "(2 files)"
    assert not [word for word in ("alice", "bob", "hunter2", tmp_path.name) if word in repr((plain, redactor.inputs))]
    assert redactor.inputs[1] == {"key": "photos.table", "name": "(1 file)", "sha256": sha256(b"bob.jpg")}
