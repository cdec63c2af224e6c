"""GitHub Pages: its workflow, and its limit on size."""

import re
import shutil
import subprocess
import warnings

import pytest
import yaml

import walkatlas
from articles import contents
from studies import direction, run
from synthetic import write_site
from walkatlas.study import estimate

WORKFLOW = ".github/workflows/pages.yml"


def test_init_adds_the_workflow_to_a_new_or_existing_study_and_replaces_nothing(tmp_path):
    assert run("init", tmp_path / "new", "--example", "ffhq", "--pages").exit_code == 0
    (tmp_path / "walkatlas.toml").write_text("mine")
    assert run("init", tmp_path, "--pages").exit_code == 0
    assert (tmp_path / WORKFLOW).read_bytes() == (tmp_path / "new" / WORKFLOW).read_bytes()
    (tmp_path / WORKFLOW).write_text("also mine")
    assert "already there" in run("init", tmp_path, "--pages").output
    assert [(tmp_path / name).read_text() for name in ("walkatlas.toml", WORKFLOW)] == ["mine", "also mine"]


def test_git_takes_the_whole_site_and_no_checkpoint(tmp_path):
    run("init", tmp_path, "--pages")
    files = {f"public/{name}" for name in contents(write_site(tmp_path / "public", walks=8))}
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    listed = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"], cwd=tmp_path, text=True)
    assert files | {"walkatlas.toml", "article.md"} <= set(listed.split()) and ".safetensors" not in listed


@pytest.mark.skipif(not all(map(shutil.which, ["bash", "jq", "sha256sum"])), reason="needs bash, jq and sha256sum")
def test_the_workflow_refuses_a_site_that_was_committed_in_part(tmp_path):
    run("init", tmp_path, "--example", "ffhq", "--pages")
    site = write_site(tmp_path / "public", walks=8)
    (step,) = (s for s in yaml.safe_load((tmp_path / WORKFLOW).read_text())["jobs"]["publish"]["steps"] if "run" in s)
    command = ["bash", "-eo", "pipefail", "-c", step["run"]]
    assert subprocess.run(command, cwd=tmp_path / step["working-directory"]).returncode == 0
    next(site.glob("sprites/*")).unlink()
    assert subprocess.run(command, cwd=site, capture_output=True).returncode != 0


def test_the_build_reports_its_size_by_kind(study):
    said = run("build", study.write().path, "--out", study.out).output
    sizes = {name: len(content) for name, content in contents(study.out).items() if name != "manifest.json"}
    pictures = sum(size for name, size in sizes.items() if name.startswith("sprites/"))
    assert f"in {len(sizes)} files" in said and "numbers" in said and "viewer" in said
    assert f"pictures {pictures / 1000:.1f} kB" in said or f"pictures {pictures} bytes" in said


def test_a_site_that_will_outgrow_pages_is_warned_of_before_rendering(study):
    """500 walks of 11 frames along 20 directions, with pictures of noise that take over 15 kB each."""
    study.add_code("""
class Noisy(nn.Module):
    def forward(self, z):
        count("generator", len(z))
        return torch.sin(z[:, :1, None, None] + torch.arange(3 * 192 * 192.0).reshape(3, 192, 192) ** 2 % 97)
""")
    entries = "".join(direction(f"D{at}", "random", seed=at) for at in range(20))
    study.write(entries, 'python = "models.py:Noisy"\nlatent_size = 6', "", "count = 500\nsteps = 11")
    with warnings.catch_warnings(), pytest.raises(walkatlas.WalkatlasWarning) as warning:
        warnings.simplefilter("error", walkatlas.WalkatlasWarning)
        study.rebuild()
    size, walks = re.search(
        r"about ([\d.]+) GB in .* files.*pictures.walks from 500 to (\d+)", str(warning.value)
    ).groups()
    assert float(size) > 1.65 and 0.7 < float(size) * int(walks) / 500 < 1
    assert study.computed()["generator"] < 2000


def test_a_small_site_is_not_sampled_for_its_size(study, monkeypatch):
    monkeypatch.delattr(estimate, "frame_cost")
    assert study.build().directions == ["Chance"]
