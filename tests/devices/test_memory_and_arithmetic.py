import subprocess
import sys

import numpy as np
import pytest
import torch

import walkatlas
from studies import GENERATOR, SCORER, run
from walkatlas.commands import doctor
from walkatlas.devices import memory
from walkatlas.render import networks
from walkatlas.scorers import scorer_set

GIB = 1 << 30
META = torch.device("meta")


def chain():
    """Never holds more than two tensors of 64 MiB at once; views and work in place take nothing."""
    x = torch.empty(1 << 24, device=META)
    for _ in range(5):
        x = (x * 2).relu_().view(-1)
    return x


@pytest.mark.parametrize(("free", "batch"), [(GIB // 8, 1), (4 * GIB, 16), (80 * GIB, 64)])
def test_a_batch_follows_from_one_frames_memory_and_what_is_free(monkeypatch, free, batch):
    monkeypatch.setattr(memory, "free_bytes", lambda _: free)
    assert memory.plan_batch(META, (1, 1), chain) == batch


def sizes(study, what):
    return [int(line.split()[1]) for line in study.log.read_text().splitlines() if line.split()[0] == what]


@pytest.mark.parametrize(("generator", "scorer"), [(1, 16), (14, 3)])
def test_the_generator_and_a_scorer_have_batches_of_their_own(study, monkeypatch, tmp_path, generator, scorer):
    expected = study.build().scores("Chance")
    monkeypatch.setattr(networks, "plan_batch", lambda *_: generator)
    monkeypatch.setattr(scorer_set, "plan_batch", lambda *_: scorer)
    np.testing.assert_allclose(study.rebuild(cache=tmp_path / "other").scores("Chance"), expected, atol=1e-5)
    assert (max(sizes(study, "generator")[-20:]), max(sizes(study, "scorer")[-20:])) == (generator, scorer)


@pytest.mark.parametrize("error", ["torch.OutOfMemoryError", "RuntimeError('MPS backend out of memory')"])
def test_a_scorer_with_room_for_one_frame_builds_and_with_none_says_so(study, error):
    expected = study.build().scores("Chance")
    for room in (1, 0):
        study.add_code(f"def tight(x):\n    if len(x) > {room}:\n        raise {error}\n    return x")
        study.add_code("def own():\n    return Applied(Reader(), tight)")
        study.write(scorers=SCORER.replace(":scorer", ":own"))
        if room:
            np.testing.assert_allclose(study.rebuild().scores("Chance"), expected, atol=1e-5)
    with pytest.raises(walkatlas.WalkatlasError, match="too little memory for one frame"):
        study.rebuild()


@pytest.mark.skipif(not hasattr(torch.backends, "fp32_precision"), reason="this torch has only the older switches")
def test_float32_is_exact_whatever_the_caller_has_set_and_their_settings_return():
    script = """
import torch
from walkatlas.devices.arithmetic import exact_arithmetic
b = torch.backends
state = lambda: [each.fp32_precision for each in (b.cuda.matmul, b.cudnn.conv, b.cudnn.rnn, b.mkldnn.matmul)]
for setting in [
    "torch.set_float32_matmul_precision('medium')", "b.cudnn.conv.fp32_precision = 'ieee'", "b.fp32_precision = 'tf32'"
]:
    exec(setting)
    before = state()
    with exact_arithmetic():
        assert set(state()) <= {"none", "ieee"} and not b.cudnn.allow_tf32, (setting, state())
    assert state() == before, (setting, state())
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_doctor_reports_each_network_and_fails_one_that_disagrees(study, monkeypatch):
    monkeypatch.setattr(doctor, "SECONDS", 0)
    report = run("doctor", study.write().path, "--cache", study.cache).output
    rows = [line.split("  ")[0] for line in report.splitlines()]
    assert rows[4:7] == ["Custom module", "scorer", "pixel distance"] and "agrees with the CPU" in report
    # The CPU's side runs one frame at a time.
    study.add_code("def own():\n    return Applied(Painter(), lambda x: x + 0.05 * (len(x) > 4))")
    with pytest.raises(walkatlas.WalkatlasError, match="disagrees with the CPU on Custom module"):
        walkatlas.doctor(study.write(generator=GENERATOR.replace(":generator", ":own")).path, cache=study.cache)
