"""Whose a site, table, archive or contact sheet is, so that one study never replaces another's.

Two studies can have the same title and much the same config, and then only their folders tell them apart. What is
published holds no path and is the same wherever it was made, so the notes of who wrote what are in the user's cache.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from walkatlas.bundle.manifest import open_manifest, read_manifest, trusting_format
from walkatlas.bundle.reader import Site
from walkatlas.bundle.storage import Record
from walkatlas.caching.store import Cache
from walkatlas.errors import WalkatlasError
from walkatlas.files import replacing, sha256_hex, sha256_of

VERSIONS_KEPT = 8
"""The new one is noted before it is written, and kills may leave an older one."""


class Owner(NamedTuple):
    place: str
    """Where the study was read from."""
    title: str = ""
    generator: str = ""
    directions: Sequence[str] = ()

    def continues(self, earlier: "Owner") -> bool:
        """Whether this looks like `earlier` after an ordinary edit, wherever the two are."""
        kept = set(earlier.directions) & set(self.directions)
        alike = kept == set(earlier.directions) or (bool(kept) and self.title == earlier.title)
        return alike and self.generator == earlier.generator


def generator_name(settings: Record) -> str:
    """The same from a config's `generator` section as from the provenance record's, which has no folders."""
    return PureWindowsPath(str(settings.get("checkpoint") or settings.get("python") or "").partition("?")[0]).name


def owner_of(site: Site) -> Owner:
    """The study at which `site` is open."""
    with trusting_format(site.folder):
        studies = site.record(open_manifest(site.folder)[1]["site"])["studies"]
        place = f"{site.folder.resolve()}#{studies[site.studies.index(site.title)]['key']}"
        return Owner(place, site.title, generator_name(site.provenance["config"].get("generator", {})), site.directions)


def _notes_file(path: Path) -> Path:
    return Cache(None).folder / "owners" / f"{sha256_hex(bytes(path.resolve()))[:32]}.json"


def _notes(path: Path) -> dict[str, Owner]:
    try:
        return {version: Owner(*owner) for version, owner in json.loads(_notes_file(path).read_bytes())}
    except (OSError, ValueError, TypeError):
        return {}


def note_owner(path: Path, version: str, owner: Owner) -> None:
    """`version` names the content of `path`, so that a note says nothing of what is put there by other means."""
    notes = [*(note for note in _notes(path).items() if note[0] != version), (version, owner)]
    # Without a note, the next command is only more careful.
    with suppress(OSError), replacing(_notes_file(path)) as temporary:
        temporary.write_text(json.dumps(notes[-VERSIONS_KEPT:]), "utf-8")


@contextmanager
def replacing_own(paths: Sequence[Path], owner: Owner, kind: str, remedy: str) -> Iterator[list[Path]]:
    """Yields a temporary file for each path. None takes its place if that would lose what is not the owner's."""
    with ExitStack() as stack:
        temporaries = [stack.enter_context(replacing(path)) for path in paths]
        yield temporaries
        versions = {path: sha256_of(temporary) for path, temporary in zip(paths, temporaries, strict=True)}
        for path in filter(Path.exists, paths):
            earlier = _notes(path).get(present := sha256_of(path))
            own = earlier is not None and earlier.place == owner.place and owner.continues(earlier)
            if not own and present != versions[path]:
                raise WalkatlasError(
                    f"{path} is not {kind} that walkatlas wrote for this study, as far as it can tell, or has been "
                    f"edited since. It was left alone, and nothing was written. Delete it, or {remedy}."
                )
        for path, version in versions.items():
            note_owner(path, version, owner)


def check_site_owner(folder: Path, owner: Owner) -> None:
    """Refuses a folder that holds another study's site.

    The owner's place is its config file or, for a study that is made in Python, the working folder.
    """
    if not (manifest := read_manifest(folder)):
        return
    place, noted = Path(owner.place), _notes(folder).get(str(manifest.get("index")))
    if noted and noted.place == owner.place:
        return
    if noted and place.is_file() and Path(noted.place).is_file():
        whose = f"the site of the study in {Path(noted.place).parent}"
    else:
        configs = (parent / place.name for parent in folder.resolve().parents)
        if next(filter(Path.is_file, configs), None) == place:
            return
        whose = "a site that cannot be read, and may be another study's"
        with suppress(WalkatlasError):
            if owner.continues(earlier := owner_of(Site(folder))):
                return
            whose = f'the site of "{earlier.title}", which seems to be another study'
    raise WalkatlasError(
        f"{folder} holds {whose}, so nothing was written. Give --out another folder. To replace that site, first "
        "delete its files; .git and CNAME may stay."
    )
