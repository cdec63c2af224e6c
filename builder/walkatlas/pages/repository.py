"""Keeps a study's private inputs out of the git repository from which its site is published."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from walkatlas.bundle.manifest import DEFAULT_FOLDER, read_manifest
from walkatlas.config.inputs import Input, named_inputs
from walkatlas.errors import some, warn
from walkatlas.files import replace_file

WORKFLOW = ".github/workflows/pages.yml"
BEGIN = "# walkatlas: weights, photos and tables stay out. Each build updates these lines; put your own after them."
END = "# walkatlas: end"
SUFFIXES = (
    *("bin", "ckpt", "h5", "npy", "npz", "onnx", "pickle", "pkl", "pt", "pth", "safetensors", "tar", "zip"),
    *("avif", "bmp", "gif", "heic", "heif", "jpeg", "jpg", "png", "tif", "tiff", "webp"),
    *("csv", "ods", "tsv", "xls", "xlsx"),
)
"""These cover an input that is committed before a build has seen it in the config."""


def _escaped(name: str) -> str:
    return re.sub(r"[\r\n]", "?", re.sub(r"[\\*?\[ ]", r"\\\g<0>", name))


def _rules(root: Path, paths: Iterable[Path]) -> Iterator[str]:
    """For those within the repository, by their own names and by those of what they link to."""
    for path in paths:
        for each in (path, path.resolve()):
            if root in each.parents:
                yield "/" + _escaped(each.relative_to(root).as_posix())


def _private_rules(root: Path, found: Input) -> Iterator[str]:
    if not found.is_pattern:
        yield from _rules(root, [found.path])
        return
    # A pattern stays one, so that it covers later files and gives away no photo's name.
    if root in found.path.parents:
        fixed = Path(os.path.commonpath([found.folder, found.path]))
        start = next(_rules(root, [fixed]), "")
        yield f"{start}/{found.path.relative_to(fixed if start else root).as_posix()}"


def _block(root: Path, inputs: Sequence[Input], site: Path, earlier: Sequence[str]) -> list[str]:
    """Later rules win. What was once private, or a site, stays so when the config no longer names it."""
    private = {rule for found in inputs if found.private for rule in _private_rules(root, found)}
    private |= {line for line in earlier if line.startswith("/")}
    sites = set(_rules(root, [root / DEFAULT_FOLDER, site.resolve()]))
    sites |= {line[1:].removesuffix("/**") for line in earlier if line.startswith("!/") and line.endswith("/**")}
    within_sites = {rule for rule in private if rule.startswith(tuple(f"{each}/" for each in sites))}
    directions = set(_rules(root, (found.path for found in inputs if not found.private)))
    return [
        *("*." + re.sub("[a-z]", lambda letter: f"[{letter[0]}{letter[0].upper()}]", suffix) for suffix in SUFFIXES),
        # A file in a checkpoint's format may hold a generator beside its directions.
        *(f"!{rule}" for rule in sorted(directions) if rule.lower().endswith((".npy", ".npz"))),
        *sorted(private - within_sites),
        *(f"!{rule}/{inside}" for rule in sorted(sites) for inside in ("", "**")),
        *sorted(within_sites),
        "*.edited-*",
        ".walkatlas-*",
    ]


def _exposed(root: Path, inputs: Sequence[Input], site: Path) -> list[str]:
    """The private files that git tracks, or would add. Empty where there is no git or no repository."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", ":/"]
    try:
        listed = subprocess.run(command, cwd=root, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return []
    private = {path.resolve() for found in inputs if found.private for path in found.matches()}
    private -= {root, *root.parents, site, *(site / name for name in (read_manifest(site) or {}).get("files", ()))}
    paths = {name: (root / name).resolve() for name in listed.decode(errors="surrogateescape").split("\0") if name}
    return [name for name, path in paths.items() if not private.isdisjoint([path, *path.parents])]


def ignore_private_inputs(folder: Path, site: Path) -> None:
    """Writes walkatlas's lines in the study's `.gitignore`, and leaves the user's as they are."""
    root = folder.resolve()
    path, inputs = root / ".gitignore", list(named_inputs(root))
    text = path.read_bytes().decode(errors="surrogateescape") if path.exists() else ""
    before, _, rest = text.partition(BEGIN)
    earlier, ended, after = rest.partition(END)
    if not ended:
        before, earlier, after = text.replace(BEGIN, "") + ("\n" if text else ""), "", "\n"
    updated = before + "\n".join([BEGIN, *_block(root, inputs, site, earlier.splitlines()), END]) + after
    if updated.splitlines() != text.splitlines():
        replace_file(path, updated.encode(errors="surrogateescape"))
    if exposed := _exposed(root, inputs, site.resolve()):
        warn(
            f"Git tracks, or would add, private inputs of the study in {folder}: {some(exposed, 6)}. Before you push, "
            "take them out with `git rm -r --cached` and ignore them. Earlier commits keep their copies."
        )


def is_published(folder: Path) -> bool:
    """Whether `init --pages` has been run on the study. A workflow of that name may be there to publish other pages."""
    signs = {folder / ".gitignore": re.escape(BEGIN), folder / WORKFLOW: rf"path:\W*{DEFAULT_FOLDER}\b"}
    return any(path.is_file() and re.search(sign.encode(), path.read_bytes()) for path, sign in signs.items())
