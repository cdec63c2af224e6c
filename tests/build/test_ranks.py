"""Several processes on one cache."""

import os
import subprocess
import sys

import numpy as np

import walkatlas
from studies import GENERATOR, POPULATION, direction

SHARED = """
import signal, time

def shared(x):
    rank, marker = os.environ.get("RANK"), Path(__file__).with_name("killed")
    if rank and len(x) == 70:
        count(f"rank{rank}", 1)
        if rank == "1" and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        # Neither goes on until both have had work, however unevenly they started.
        log, deadline = Path(os.environ["ANALYTIC_LOG"]), time.time() + 60
        while not ("rank0" in log.read_text() and log.read_text().count("rank1") > 1) and time.time() < deadline:
            time.sleep(0.02)
    return x

def own():
    return Applied(Painter(), shared)
"""
ENTRIES = direction("A", "svm", attribute="First") + "".join(direction(f"R{at}", "random") for at in range(5))


def test_two_ranks_of_which_one_is_killed_and_restarted_agree_with_one_process(study, tmp_path):
    study.add_code(SHARED)
    study.write(ENTRIES, GENERATOR.replace(":generator", ":own"))
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--max-restarts=1"]
    loopback = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    build = ["-m", "walkatlas", "build", study.path, "--out", tmp_path / "ranks", "--cache", tmp_path / "shared"]
    subprocess.run([*torchrun, *loopback, *build], check=True, timeout=240)
    computed = study.computed()
    assert (study.path / "killed").exists() and computed["rank0"] >= 1 and computed["rank1"] >= 2
    assert computed["rank0"] + computed["rank1"] <= 6 + 2, "each chunk once, but for the two in hand at the kill"
    together, alone = walkatlas.open_site(tmp_path / "ranks"), study.rebuild()
    for name in alone.directions:
        np.testing.assert_allclose(together.scores(name), alone.scores(name), atol=1e-5)


def test_two_builds_share_a_cache_and_the_work(study, tmp_path):
    study.write(ENTRIES)
    command = [sys.executable, "-m", "walkatlas", "build", study.path, "--cache", study.cache, "--out"]
    builds = [subprocess.Popen([*command, tmp_path / name], env=os.environ | {"OMP_NUM_THREADS": "1"}) for name in "ab"]
    assert [build.wait() for build in builds] == [0, 0]
    assert study.computed()["generator"] == 2 * 11 + POPULATION + 10 + 6 * 70
    assert walkatlas.open_site(tmp_path / "a").index == walkatlas.open_site(tmp_path / "b").index
