"""Every reader of a stored site, and of a link, on files and text that are not what they should be."""

import hashlib
import json
import random
import shutil

import msgpack
import pytest

import walkatlas
from articles import write_article_site
from fuzzing import JUNK, TRIALS, altered, damaged, refusals
from walkatlas.commands.archive import archive
from walkatlas.commands.export import export
from walkatlas.commands.upgrade import upgrade
from walkatlas.commands.verify import verify
from walkatlas.errors import file_errors
from walkatlas.pages.links import NAMING, Link

pytestmark = [pytest.mark.usefixtures("memory_cap"), pytest.mark.filterwarnings("ignore::walkatlas.WalkatlasWarning")]

IMPOSTORS = {
    "HTML web page": b"<!DOCTYPE html><title>Not found</title>",
    "Git LFS pointer": b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n",
    "empty": b"",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return write_article_site(tmp_path_factory.mktemp("sources"))


class Copy:
    """A copy of the site, to spoil."""

    def __init__(self, built, folder):
        self.built, self.folder, self.site = built, folder, folder / "spoilt"
        self.manifest, opened = json.loads((built / "manifest.json").read_text()), walkatlas.open_site(built)
        first = opened.index["directions"][0]
        self.names = {key: self.manifest[key] for key in ("site", "index")}
        self.names |= {key: opened.index[key] for key in ("overview", "provenance")}
        self.names |= {key: first[key] for key in ("detail", "findings")}
        self.names["shard"] = opened.detail("Snow")["columns"]["scores"]["shards"][0]
        self.record = lambda kind: opened.record(self.names[kind])

    def put(self, path, content, listed=False):
        """With `listed`, the manifest agrees with the file, as it would if another program had written both."""
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(self.built, self.site, copy_function=shutil.copyfile)
        (self.site / path).write_bytes(content)
        if listed:
            files = self.manifest["files"] | {path: hashlib.sha256(content).hexdigest()}
            (self.site / "manifest.json").write_text(json.dumps(self.manifest | {"files": files}))

    def path(self, kind):
        return f"data/{self.names[kind]}.msgpack"

    def forge(self, kind, record):
        self.put(self.path(kind), record if isinstance(record, bytes) else msgpack.packb(record), listed=True)

    def read(self):
        """Runs every command, and raises the last refusal."""
        refusal = None
        for command in [
            lambda: verify(self.site),
            lambda: export(self.site, self.folder / "tables"),
            lambda: archive(self.site, self.folder / "a.zip"),
            lambda: archive(self.site, self.folder / "a.html"),
            lambda: upgrade(self.site),
        ]:
            try:
                with file_errors():
                    command()
            except walkatlas.WalkatlasError as error:
                refusal = error
        if refusal:
            raise refusal


@pytest.fixture
def spoilt(built, tmp_path):
    return Copy(built, tmp_path / "copy")


@pytest.mark.parametrize("cause", IMPOSTORS)
def test_what_a_failed_copy_leaves_is_named(spoilt, cause):
    for path in ("manifest.json", spoilt.path("index"), spoilt.path("shard")):
        spoilt.put(path, IMPOSTORS[cause])
        with pytest.raises(walkatlas.WalkatlasError, match=f"{path} is.* {cause}"):
            walkatlas.open_site(spoilt.site).scores("Snow")
    with pytest.raises(walkatlas.WalkatlasError, match="changed: data/") as error:
        verify(spoilt.site)
    assert ("git lfs pull" in str(error.value)) == ("LFS" in cause)


@pytest.mark.parametrize("kind", ["site", "index", "detail", "shard"])
def test_no_damage_to_a_record_goes_unnoticed(spoilt, kind):
    def read(content):
        spoilt.put(spoilt.path(kind), content)
        walkatlas.open_site(spoilt.site).scores("Snow")

    assert refusals(read, damaged((spoilt.built / spoilt.path(kind)).read_bytes(), 10), spoilt.path(kind)) == 10


@pytest.mark.parametrize("shape", [[2**40, 2**40], [10**8], [-1, 12, 5], [-3, -12, 5], [3, 12, 4], ["a", 10**12]])
def test_a_declared_shape_must_be_that_of_the_data(spoilt, shape):
    detail = spoilt.record("detail")
    detail["columns"]["scores"]["shape"] = shape
    spoilt.forge("detail", detail)
    assert refusals(lambda name: walkatlas.open_site(spoilt.site).scores(name), ["Snow"], "spoilt") == 1


def test_a_shard_named_without_end_is_not_read(spoilt):
    detail = spoilt.record("detail")
    detail["columns"]["scores"] |= {"shape": [10**10], "shards": [spoilt.names["shard"]] * 10**6}
    spoilt.forge("detail", detail)
    with pytest.raises(walkatlas.WalkatlasError, match=r"shape \[10000000000\], which does not fit its data"):
        walkatlas.open_site(spoilt.site).scores("Snow")


@pytest.mark.parametrize(
    "content",
    [
        b"\xdd\x7f\xff\xff\xff",
        b"\xc6\x7f\xff\xff\xff",
        b"\x91" * 10**5,
        b"\xdd\x00\x10\x00\x00" * 300_000,
        b"\x81\x90\x01",
    ],
    ids=["list", "bytes", "deep", "long within long", "list as key"],
)
def test_a_record_that_declares_more_than_it_holds_is_refused(spoilt, content):
    spoilt.forge("index", content)
    assert refusals(walkatlas.open_site, [spoilt.site], "is not a record in format 2 or earlier") == 1


def test_a_huge_file_is_refused_unread(spoilt):
    spoilt.put(spoilt.path("index"), b"")
    with (spoilt.site / spoilt.path("index")).open("wb") as file:
        file.truncate(10**9)
    assert refusals(walkatlas.open_site, [spoilt.site], "larger than any") == 1


@pytest.mark.parametrize("trials", TRIALS)
def test_any_manifest_is_read_or_refused(spoilt, trials):
    def read(content):
        spoilt.put("manifest.json", content)
        spoilt.read()

    values = [json.dumps(each).encode() for each in altered(spoilt.manifest, trials // 4)]
    contents = [b"[" * 10**5, *values, *damaged((spoilt.built / "manifest.json").read_bytes(), trials // 4)]
    assert refusals(read, contents, "spoilt") > trials / 4


@pytest.mark.parametrize("trials", TRIALS)
@pytest.mark.parametrize("kind", ["site", "index", "detail", "findings", "overview", "provenance"])
def test_any_record_is_read_or_refused(spoilt, kind, trials):
    def read(record):
        spoilt.forge(kind, record)
        spoilt.read()

    assert refusals(read, altered(spoilt.record(kind), trials // 8 + 5), "") > 0


def test_a_mistaken_call_is_not_blamed_on_the_site(built):
    site = walkatlas.open_site(built)
    with pytest.raises(TypeError, match="direction"):
        site.scores()
    for call, message in [
        (lambda: site.scores(0), 'no direction "0"'),
        (lambda: site.set_apart([[1], [2, 3]]), "walks must be numbers"),
        (lambda: site.table("fits"), r"call fits\(direction\)"),
    ]:
        with pytest.raises(walkatlas.WalkatlasError, match=message):
            call()


def test_any_link_is_read_or_refused():
    chance = random.Random(0)
    keys = ["page", "walk", "pins", "when", "sliders.mix", *NAMING["direction"], *NAMING["attribute"]]
    values = [*map(json.dumps, JUNK), "Snow", "fog", "1,2", "%", "%ff", "٣", "9" * 5000, "[" * 10**5, "fog>1;>"]
    values += ['[["Snow", 1e999]]', '[["Snow", "nan"]]', f'[["Snow", {"9" * 400}]]', '[["Snow", 1]]', "<" * 10**5]

    def read(text):
        link = Link.read(text)
        link.check({"index.html": {"direction": ["Snow"], "attribute": ["fog"]}})
        assert all(abs(t) < 1e300 for t in link.sliders().values()) and Link.read(str(link)) == link

    texts = [f"index.html#{key}={value}" for key in keys for value in values]
    texts += ["&".join(chance.sample(texts, 3)) for _ in range(100)]
    assert 100 < refusals(read, texts, "") < len(texts)
