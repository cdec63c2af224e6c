"""Builds a study again and again, each time with a fault at another seeded moment: STUDY OLD_SITE FAULT COUNT

A moment is a file being opened for writing, renamed or deleted. Run as a script, since it forks, and since an audit
hook cannot be removed.
"""

import errno
import json
import os
import random
import shutil
import signal
import sys
from pathlib import Path

import walkatlas
from walkatlas.commands.verify import verify

study, old, fault, count = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], int(sys.argv[4])
work = study.parent / "work"
site, cache = work / "site", work / "cache"
seen, fatal = 0, None


def watch(event, arguments):
    global seen
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if (writes or event in ("os.rename", "os.remove")) and str(arguments[0]).startswith(str(work)):
        seen += 1
        if fatal is not None and seen >= fatal:
            if fault == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            # A full disk still lets files be renamed and deleted; a folder that is read-only allows nothing.
            if writes or fault == "EROFS":
                raise OSError(getattr(errno, fault), os.strerror(getattr(errno, fault)), str(arguments[0]))


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".walkatlas-lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def reset():
    global seen
    shutil.rmtree(work, ignore_errors=True)
    shutil.copytree(old, site)
    seen = 0


def build():
    walkatlas.build(study, site, cache=cache, quiet=True)


def whole(version, now):
    """Its page is the one in place, and every file that the page needs is there."""
    needed = [name for name in json.loads(version["manifest.json"])["files"] if "/" in name or name == "index.html"]
    return all(now.get(name) == version[name] for name in needed)


sys.addaudithook(watch)
reset()
build()
total, before, after = seen, contents(old), contents(site)
# The switch from the old site to the new takes few moments, so the last ones are drawn more often.
late = range(total - 3 * len(before) // 2, total + 1)
draw = random.Random(0)
for moment in [*draw.sample(range(1, total), count // 2), *draw.sample(late, count - count // 2)]:
    reset()
    if not (child := os.fork()):
        fatal = moment
        try:
            build()
        except walkatlas.WalkatlasError as error:
            os._exit(0 if "could not be used" in str(error) else 2)
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status == (-signal.SIGKILL if fault == "kill" else 0), f"status {status} at {moment} of {total}"
    now = contents(site)
    assert whole(before, now) or whole(after, now), f"no whole site after a fault at {moment} of {total}"
    verify(site)
    build()
    assert contents(site) == after, f"another site than an undisturbed build's after a fault at {moment} of {total}"
print(count, "faults survived")
