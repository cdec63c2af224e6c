"""The fixture for format 1: a small site as it was built, less its viewer, which `upgrade` must replace anyway.

Once format 1 has been released the fixture must never change. Until then, remake it with: python tests/old_site.py
"""

import tempfile
import zipfile
from pathlib import Path

FIXTURE = Path(__file__).with_name("format-1.zip")
ARTICLE = """---
title: An old article
authors: The walkatlas project
---
A slope is $b$.

```figure regression images
index.html#direction=First&fits=0.5,0.5,Infinity,Infinity&walk=3
A figure.
```
"""


def unpack(folder):
    with zipfile.ZipFile(FIXTURE) as archive:
        archive.extractall(folder)
    return folder


def remake():
    from articles import contents
    from studies import RANDOM, Folder, direction

    with tempfile.TemporaryDirectory() as temporary:
        study = Folder(Path(temporary), Path(temporary) / "log")
        (study.path / "article.md").write_text(ARTICLE)
        first = direction(
            "First", "file", path=study.save("first.npy", [1.0, 0, 0, 0, 0, 0]), space="z", target="First"
        )
        study.build(
            first + RANDOM, more='[site]\narticles = "article.md"\n[baseline]\ndirections = 2', title="Format 1"
        )
        with zipfile.ZipFile(FIXTURE, "w") as archive:
            for name, content in sorted(contents(study.out).items()):
                if not name.startswith("assets/"):
                    archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    remake()
