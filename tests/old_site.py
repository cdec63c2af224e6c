"""Files as a release stored them. They never change: a new version of a format gets a new file beside them.

A site lacks its viewer, which `upgrade` must replace anyway.
"""

import zipfile
from pathlib import Path

STORED = Path(__file__).with_name("stored")


def unpack(folder, version=1):
    with zipfile.ZipFile(STORED / f"site-{version}.zip") as archive:
        archive.extractall(folder)
    return folder
