"""Studies far larger than usual, whose every effect is still known exactly."""

import numpy as np
import pytest

from analytic import MIXING
from studies import direction, population, run, unit

pytestmark = pytest.mark.slow


def exact_effects(vector):
    codes, a, mixing = population(), unit(vector), MIXING.numpy()[:3]
    return (codes @ a).std() * (mixing @ a) / (codes @ mixing.T).std(0)


@pytest.mark.parametrize(("directions", "walks"), [(60, 200), (2, 10_000)])
def test_a_large_study_gives_the_exact_effects_and_exports(study, directions, walks):
    vectors = np.random.default_rng(0).normal(size=(directions, 6))
    path = study.save("all.npy", vectors)
    entries = "".join(direction(f"D{at}", "file", path=path, space="z", index=at) for at in range(directions))
    site = study.build(entries, walks=f"count = {walks}")
    for name, vector in zip(site.directions, vectors, strict=True):
        np.testing.assert_allclose(site.fits(name).effect[:, :3], np.tile(exact_effects(vector), (walks, 1)), atol=1e-4)
        assert np.isfinite(site.projection(name)).all()
    assert run("export", study.out, "--out", study.path / "tables").exit_code == 0
    assert (study.path / "tables/fits.csv").read_bytes().count(b"\n") == 1 + directions * walks * 4
    study.rebuild()
    assert study.computed()["generator"] < 50


def test_twenty_thousand_attributes_take_memory_in_step_with_their_number(study, request):
    study.build()  # So that libraries are loaded before the cap, whichever tests ran earlier.
    request.getfixturevalue("memory_cap")
    study.add_code("def wide():\n    return Applied(Reader(), lambda s: s[:, :2].repeat(1, 10_000))")
    (study.path / "names.txt").write_text("\n".join(f"A{at}" for at in range(20_000)))
    scorer = '[[scorers]]\npython = "models.py:wide"\nattributes = "names.txt"'
    site = study.build(direction("D", "file", path=study.save("a.npy", np.eye(6)[0]), space="z"), scorers=scorer)
    np.testing.assert_allclose(site.fits("D").effect, np.tile([1.0, 0.0], (10, 10_000)), atol=1e-4)
