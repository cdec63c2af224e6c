"""What `git add .` takes after `init --pages`."""

import subprocess

import pytest

from studies import GENERATOR, run

CONFIG = """
[site]
studies = ["scenes"]
articles = ["article.md"]
[generator]
checkpoint = "./#1 [final]!.weights "
args = { tables = { first = "extra.dat" }, mode = "public", root = "." }
[[scorers]]
weights = "nets (old)/*.w"
python = "models.py:scorer"
[[scorers]]
model = "own-clip"
[walks]
codes = ['latents\\a.z']
[photos]
folder = "album/"
table = "public/people.txt"
lookup = "areas.txt"
keep = [
    "good.raw",
]
drop = "**/bad*"
[[inversions]]
checkpoint = "encoder"
latents = "codes.dat"
order = "order.txt"
[[directions]]
labels = "labels.txt"
[[directions]]
path = "age.npy"
"""
PRIVATE = [
    *("#1 [final]!.weights ", "extra.dat", "nets (old)/a.w", "own-clip/config.json", "latents/a.z", "album/x/1.raw"),
    *("public/people.txt", "areas.txt", "good.raw", "x/bad.raw", "encoder", "codes.dat", "order.txt", "labels.txt"),
    *("scenes/generator", "not named yet.JPG", "not named yet.csv", "not named yet.bin"),
]
PUBLIC = ["article.md", "models.py", "age.npy", "public/sprites/bad.webp", "public/files/a.csv", "README.md"]


def touch(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def staged(folder):
    subprocess.run("git init --quiet && git add .", shell=True, cwd=folder, check=True)
    return set(subprocess.check_output(["git", "ls-files", "-z"], cwd=folder, text=True).split("\0")[:-1])


@pytest.mark.parametrize("mistake", ["", "title = unquoted"])
@pytest.mark.parametrize("theirs", ["", "public/\nnotes"])
def test_every_private_input_is_ignored_and_nothing_of_the_site(tmp_path, mistake, theirs):
    touch(tmp_path, PRIVATE + PUBLIC)
    (tmp_path / "walkatlas.toml").write_text(CONFIG + mistake)
    (tmp_path / "scenes/walkatlas.toml").write_text('[generator]\ncheckpoint = "generator"')
    if theirs:
        (tmp_path / ".gitignore").write_text(theirs)
    assert run("init", tmp_path, "--pages").exit_code == 0
    written = (tmp_path / ".gitignore").read_text()
    ours = [".gitignore", ".github/workflows/pages.yml", "public/.gitattributes"]
    assert staged(tmp_path) == {*PUBLIC, *ours, "walkatlas.toml", "scenes/walkatlas.toml"}
    assert run("init", tmp_path, "--pages").exit_code == 0
    assert (tmp_path / ".gitignore").read_text() == written and written.startswith(theirs)


def test_a_build_ignores_later_inputs_for_good_and_keeps_its_site(study):
    run("init", study.write().path, "--pages")
    touch(study.path, ["secret.dat"])
    study.add_code("def reading(file):\n    return generator()")
    study.out = study.path / "docs"
    study.build(generator=GENERATOR.replace(":generator", ":reading") + '\nargs = { file = "secret.dat" }')
    staged(study.path)
    assert "Warning" not in run("init", study.write().path, "--pages").output
    site = {path.relative_to(study.path).as_posix() for path in study.out.glob("*/*")}
    assert site <= staged(study.path) and "secret.dat" not in staged(study.path)


def test_inputs_that_git_already_tracks_are_named(tmp_path):
    touch(tmp_path, ["album/1.jpg", "notes.txt"])
    (tmp_path / "walkatlas.toml").write_text('[photos]\nfolder = "album"')
    staged(tmp_path)
    said = run("init", tmp_path, "--pages").output
    assert "album/1.jpg. Before you push" in said and "notes.txt" not in said


@pytest.mark.parametrize(("published", "changed"), [("docs/_build", False), ("public", True)])
def test_a_workflow_for_other_pages_leaves_the_ignore_file_alone(study, published, changed):
    (workflow := study.path / ".github/workflows/pages.yml").parent.mkdir(parents=True)
    workflow.write_text(f"steps:\n  - uses: actions/upload-pages-artifact@v5\n    with:\n      path: {published}\n")
    study.build()
    assert (study.path / ".gitignore").exists() == changed
