import os
import subprocess
import sys
from pathlib import Path

import pytest

from studies import RANDOM, direction


@pytest.mark.skipif(not hasattr(os, "fork"), reason="each fault is met in a forked process")
@pytest.mark.parametrize("count", [4, pytest.param(50, marks=pytest.mark.slow)])
@pytest.mark.parametrize("fault", ["kill", "ENOSPC", "EROFS"])
def test_the_old_site_stays_whole_and_the_next_build_is_an_undisturbed_one(study, fault, count):
    study.build(walks="count = 3")
    study.write(direction("A", "svm", attribute="First") + RANDOM, title="New")
    command = [sys.executable, Path(__file__).with_name("faulty_builds.py"), study.path, study.out, fault, str(count)]
    done = subprocess.run(
        command, env=os.environ | {"OMP_NUM_THREADS": "1"}, capture_output=True, text=True, timeout=300
    )
    assert done.stdout == f"{count} faults survived\n", done.stderr[-2000:]
