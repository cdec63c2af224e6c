"""A user's modules that are wrong, or unusual: a right result, or an error that names the cause."""

import numpy as np
import pytest
import torch

from studies import GENERATOR, SCORER, Folder, direction

OWN = GENERATOR.replace(":generator", ":own")
OWN_SCORER = SCORER.replace(":scorer", ":own")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Applied(Painter(), lambda x: x + 0.01 * torch.randn_like(x))", "different results for the same input"),
        ("Applied(Painter(), lambda x: x - x.mean(0))", "statistics it takes over the batch"),
        ("Applied(Painter(), lambda x: x / 2 + 0.5)", "range = [0, 1]"),
        ("Applied(Painter(), lambda x: x * 127 + 128)", "black and white"),
        ("Applied(Painter(), lambda x: x.permute(0, 2, 3, 1))", "must return images [N, C, H, W]"),
        ("Applied(Painter(), lambda x: (x, None))", "returned tuple"),
        ("Applied(Painter(), torch.log)", "not finite"),
        ("Applied(Painter(), lambda x: x.where(x < 0.3, torch.inf))", "The generator gave values that are not finite"),
        ("nn.Linear(5, 5)", "given codes of shape [2, 6], raised RuntimeError"),
        ("__import__('sys').exit(0)", "SystemExit at line"),
        ("'a model'", "must return a torch module"),
        ("torch.load('gone.pth')", "FileNotFoundError at line"),
    ],
)
def test_a_faulty_generator(study, body, expected):
    study.add_code(f"def own():\n    return {body}")
    assert expected in study.refusal(generator=OWN)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        ("s[:, :3]", "returns 3 values for each image, but 4 attribute names"),
        ("s.where(s < 5, torch.nan)", 'The scorer "own" gave values that are not finite'),
        ("s.tolist()", "returned list"),
    ],
)
def test_a_faulty_scorer(study, function, expected):
    study.add_code(f"def own():\n    return Applied(Reader(), lambda s: {function})")
    assert expected in study.refusal(scorers=OWN_SCORER)
    assert not study.out.exists()


@pytest.mark.parametrize(
    ("body", "setting"),
    [
        ("nn.Sequential(nn.Dropout(0.5), nn.BatchNorm1d(SIZE, eps=1e-12), Painter()).train()", ""),
        ("Applied(Painter(), lambda x: x * 127.5 + 127.5)", "range = [0, 255]"),
        ("Applied(Painter(), lambda x: x[:, :1])", ""),
        ("Painter().double()", ""),
    ],
)
def test_an_unusual_generator_gives_the_usual_scores(study, body, setting):
    expected = study.build().scores("Chance")
    study.add_code(f"def own():\n    return {body}")
    np.testing.assert_allclose(study.build(generator=f"{OWN}\n{setting}").scores("Chance"), expected, atol=2e-5)


def test_a_scorer_that_works_in_place_does_not_disturb_the_next(study):
    expected = study.build().scores("Chance")
    study.add_code(
        "def own():\n    return Applied(nn.Identity(), lambda x: x.add_(0.5).view(len(x), -1).mean(1).squeeze())"
    )
    site = study.build(scorers=f'[[scorers]]\npython = "models.py:own"\nattributes = ["Mean"]\n{SCORER}')
    np.testing.assert_array_equal(site.scores("Chance")[..., 1:], expected)


def test_two_studies_with_helpers_of_one_name_keep_their_own(study, tmp_path):
    (tmp_path / "other").mkdir()
    starts = []
    for gain, folder in [(1, study), (3, Folder(tmp_path / "other", study.log))]:
        (folder.path / "helper.py").write_text(f"GAIN = {gain}")
        folder.add_code("def own():\n    import helper\n    return Reader(helper.GAIN)")
        starts.append(folder.build(scorers=OWN_SCORER).starting_attributes())
    np.testing.assert_allclose(starts[1], 3 * starts[0], atol=1e-5)


def test_a_submodules_activations_can_be_walked(study):
    entry = direction("A", "file", path=study.save("a.npy", np.eye(6)[0]), space="shrink", unit="raw", extent=0.1)
    np.testing.assert_allclose(study.build(entry).fits("A").slope[0], [20, 0, 10, 0], atol=1e-3)


def test_probabilities_that_saturate_are_refused_or_turned_into_logits(study):
    expected = study.build().scores("Chance")
    study.add_code("def own():\n    return Applied(Reader(), lambda s: torch.sigmoid(4 * s))")
    assert "First is all but 0 or 1" in study.refusal(scorers=OWN_SCORER)
    found = study.build(scorers=OWN_SCORER + '\noutputs = "probabilities"').scores("Chance")
    modest = np.abs(expected) < 2
    np.testing.assert_allclose(found[modest], 4 * expected[modest], atol=1e-3)
    assert study.build(scorers=OWN_SCORER + '\noutputs = "scores"').scores("Chance").max() <= 1
    assert "outside 0 to 1" in study.refusal(scorers=SCORER + '\noutputs = "probabilities"')


@pytest.mark.parametrize("first", ["", "nn.Unflatten(1, (6, 1, 1)),"])
def test_a_dcgan_works_as_it_is_and_has_sefa(study, first):
    study.add_code(f"def own():\n    return nn.Sequential({first} nn.ConvTranspose2d(6, 3, 6), nn.Tanh())")
    vector = study.vectors(direction("S", "sefa"), OWN)["S"]
    torch.manual_seed(0)
    rows = torch.nn.functional.normalize(torch.nn.ConvTranspose2d(6, 3, 6).weight.detach().flatten(1).T)
    assert abs(vector @ np.linalg.svd(rows.numpy())[2][0]) == pytest.approx(1, abs=1e-5)
