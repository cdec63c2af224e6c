"""The package as users get it: a wheel, or a git URL, used away from the checkout with no Node."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

import walkatlas

ROOT = Path(__file__).parents[1]


def call(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The files that git would hand out, as they now are, in a repository of their own."""
    folder = tmp_path_factory.mktemp("repository")
    for name in call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    call("git", "init", "--quiet", cwd=folder)
    call("git", "add", ".", cwd=folder)
    call(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "commit",
        "--quiet",
        "-m",
        "All",
        cwd=folder,
    )
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_builds_the_example(repository, tmp_path, source):
    requirement = f"git+{repository.as_uri()}"
    if source == "wheel":
        call(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", repository)
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    venv.create(tmp_path / "env", symlinks=os.name != "nt")
    paths = sysconfig.get_paths(vars={"base": tmp_path / "env", "platbase": tmp_path / "env"})
    scripts = Path(paths["scripts"])
    call(sys.executable, "-m", "pip", "--python", scripts / "python", "install", "--quiet", "--no-deps", requirement)
    # The dependencies are borrowed. Path files are not followed in turn, so the checkout stays out of reach.
    (Path(paths["purelib"]) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": str(scripts)}}
    assert str(tmp_path) in call(scripts / "python", "-c", "import walkatlas; print(walkatlas.__file__)", **options)

    call(scripts / "walkatlas", "init", "faces", "--example", "ffhq", **options)
    call(scripts / "walkatlas", "init", "study", **options)
    config = tmp_path / "study/walkatlas.toml"
    assert config.read_bytes() == (ROOT / "site/walkatlas.toml").read_bytes()
    config.write_text(
        config.read_text("utf-8").replace("count = ", "count = 2 #").replace("population = ", "population = 40 #"),
        "utf-8",
    )
    article = tmp_path / "study/article.md"
    assert article.read_bytes() == (ROOT / "site/article.md").read_bytes()
    # Its figures show walks that so small a study lacks.
    article.write_text(re.sub(r"(?<=[#&])(walk|pins)=[^&\s]+", r"\1=0", article.read_text("utf-8")), "utf-8")
    call(scripts / "walkatlas", "build", "study", **options)
    site = walkatlas.open_site(tmp_path / "study/public")
    assert site.scores(site.directions[0]).shape[0] == 2
    assert (ROOT / "static/dist/viewer.js").read_bytes() in map(Path.read_bytes, (site.folder / "assets").iterdir())
    assert (Path(paths["purelib"]) / "walkatlas/scorers/prompts/celeba.toml").exists()
