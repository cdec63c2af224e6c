"""Optimising, training and importing: each finds known codes, and is cached, resumed and shared."""

import threading
from unittest import mock

import numpy as np
import pytest
import torch
import transformers
from PIL import Image

import stylegan
import walkatlas
from hub_models import save_classifier
from inversion.albums import by_name, inversion, inverted, loaded, name_of, picture, sections, write_photos
from studies import GENERATOR, MAPPED
from walkatlas.errors import WalkatlasWarning
from walkatlas.photos.inversion import batches as batching
from walkatlas.photos.inversion.loss import Loss
from walkatlas.photos.inversion.trained import Training
from walkatlas.render.measures import to_bytes

STYLEGAN = {"generator": stylegan.GENERATOR, "scorers": stylegan.BRIGHTNESS}
SMALL = {"samples": 512, "steps": 160, "width": 8}


def latents(study, inversions, batch=None, **options):
    photos = inverted(study.write(**sections("", inversions, **options)), batch)
    return by_name(photos, photos.inverted[0].codes.latents)


def stylegan_photos(study, count, mixed=False):
    """The generator's own images, and their codes in W+."""
    generator, random = stylegan.tiny(study), torch.Generator().manual_seed(1)
    ws = generator.map(torch.randn(count, stylegan.SIZE, generator=random))
    if mixed:
        ws[:, 3:] = ws[:, 3:].roll(1, 0)
    (study.path / "photos").mkdir()
    for number, pixels in enumerate(to_bytes(generator.synthesize(ws)).numpy()):
        Image.fromarray(pixels).save(study.path / "photos" / name_of(number))
    return ws.numpy()


@pytest.mark.parametrize("generator", [GENERATOR, MAPPED])
def test_optimisation_finds_the_true_code_in_z_or_w(study, generator):
    ws = write_photos(study, 12)
    found = latents(study, inversion("A", "optimise", steps=60), generator=generator)
    np.testing.assert_allclose(found.reshape(ws.shape), ws, atol=0.06)


def test_a_conditional_generator_without_w_needs_the_photos_class(study):
    ws = write_photos(study, 4)
    generator = GENERATOR.replace(":generator", ":labelled") + '\nclass_names = ["a", "b", "c"]'
    assert "Name exactly one in walks.classes" in study.refusal(**sections("", generator=generator))
    found = latents(study, inversion("A", "optimise", steps=60), generator=generator, walks='classes = ["c"]')
    np.testing.assert_allclose(found, ws - 2 * np.eye(6)[0], atol=0.06)


@pytest.mark.slow
@pytest.mark.parametrize("file", ["stylegan3_r.pkl", "tf_stylegan1.pkl", "genforce_pggan.pth", "biggan_G_ema.pth"])
def test_every_architecture_can_be_optimised(study, golden, file):
    generator = walkatlas.load_generator(path := golden / file)
    z = torch.randn(1, generator.z_dim, generator=torch.Generator().manual_seed(0))
    pixels = to_bytes(generator.generate(z, 0 if generator.classes else None))[0].numpy()
    (study.path / "photos").mkdir()
    Image.fromarray(pixels).save(study.path / "photos/a.png")
    both = inversion("Few", "optimise", steps=1) + inversion("Many", "optimise", steps=40)
    walks = "classes = [0]" if generator.classes else ""
    study.write(**sections("", both, f"checkpoint = '{path}'", scorers=stylegan.BRIGHTNESS, walks=walks))
    few, many = (each.errors[0, 0] for each in inverted(study).inverted)
    assert many < 0.8 * few


def test_w_plus_reconstructs_what_w_cannot(study):
    stylegan_photos(study, 6, mixed=True)
    both = "".join(inversion(space, "optimise", space=space, steps=60) for space in ("w", "w+"))
    w, plus = inverted(study.write(**sections("", both, **STYLEGAN))).inverted
    assert (w.codes.latents.shape[1], plus.codes.latents.shape[1]) == (1, stylegan.LAYERS)
    assert plus.errors[:, 0].mean() < 0.7 * w.errors[:, 0].mean() < 0.3 * w.errors[:, 2].mean()


def test_inverting_twice_gives_the_same_codes_whatever_the_batch(study, tmp_path):
    stylegan_photos(study, 4)
    found = []
    for batch in (1, 4, 4):
        study.cache = tmp_path / f"cache {len(found)}"
        found.append(latents(study, inversion("A", "optimise", steps=10), batch, **STYLEGAN))
    np.testing.assert_array_equal(found[1], found[2])
    np.testing.assert_allclose(found[0], found[1], atol=0.01)


def test_only_new_photos_are_inverted_after_a_rename_or_a_new_truncation(study):
    write_photos(study, 12)
    entry = inversion("A", "optimise", steps=5)
    before = latents(study, entry)
    (study.path / "photos" / name_of(11)).rename(study.path / "photos/z.png")
    picture(np.ones(6)).save(study.path / "photos/zz.png")
    with mock.patch.object(batching, "_batches", wraps=batching._batches) as batches:
        after = latents(study, entry, generator=f"{MAPPED}\ntruncation = 0.5")
    assert [photo.path.name for call in batches.call_args_list for photo in call.args[3]] == ["zz.png"]
    np.testing.assert_array_equal(after[:12], before)


def test_work_is_resumed_and_shared_by_locks(study, monkeypatch):
    """Two workers each stop in their first chunk until the other has one too; one of them then fails."""
    write_photos(study, 16)
    monkeypatch.setattr(batching, "CHUNK", 4)
    photos = loaded(study.write(**sections("")), 2)
    meeting, done, results = threading.Barrier(2, timeout=60), [], []

    def worker(fails):
        calls = []

        def work(images, batch):
            calls.append(batch)
            if len(calls) == 1:
                meeting.wait()
            elif fails:
                raise InterruptedError
            done.extend(batch)
            return {"mean": images.mean((1, 2, 3)).numpy()}

        results.append(
            batching.each_photo(photos.inverter, "Work", lambda _: "key", photos.album.photos, lambda: work)["mean"]
        )

    other = threading.Thread(target=worker, args=[False])
    other.start()
    with pytest.raises(InterruptedError):
        worker(True)
    other.join()
    assert len(done) == len(set(done)) == 16
    np.testing.assert_allclose(
        results[0], photos.inverter.framing.images(photos.album.photos, "cpu").mean((1, 2, 3)), atol=1e-6
    )


def test_a_photo_unlike_the_generators_is_named_with_a_word_on_alignment(study):
    write_photos(study, 12)
    picture(np.array([8, -8, 8, -8, 8, -8])).rotate(90).save(study.path / "photos/sideways.png")
    with pytest.warns(WalkatlasWarning, match=r"reconstructs sideways\.png far worse .* aligned"):
        latents(study, inversion("A", "optimise", steps=20))


def test_trained_encoders_invert_and_refinement_improves_on_its_first_pass(study):
    stylegan_photos(study, 24)
    both = inversion("One", "train", **SMALL) + inversion("More", "train", passes=3, **SMALL)
    photos = inverted(study.write(**sections("", both, **STYLEGAN)))
    (one, _, plain), (more, _, _) = (np.median(each.errors, axis=0) for each in photos.inverted)
    assert max(one, more) < 0.25 * plain
    bench, images = photos.photos.inverter, photos.photos.inverter.framing.images(photos.curated.kept, "cpu")
    with mock.patch.object(type(bench), "synthesize", autospec=True, side_effect=type(bench).synthesize) as drawn:
        photos.photos.inversions[1].begin(bench)(images, photos.curated.kept)
    after_one_pass = bench.synthesize(drawn.call_args_list[1].args[1]).clamp(-1, 1)
    assert more < 0.8 * bench.loss.to_targets(after_one_pass, bench.loss(images)).median()


def test_interrupted_training_resumes_to_the_same_encoder(study, tmp_path):
    write_photos(study, 4)
    entry, whole, rounds = inversion("A", "train", passes=2, samples=64, steps=8, width=4), Training._round, []

    def failing(self, number, *arguments):
        rounds.append(number)
        if len(rounds) == 3:
            raise InterruptedError
        return whole(self, number, *arguments)

    with mock.patch.object(Training, "_round", failing):
        with pytest.raises(InterruptedError):
            latents(study, entry)
        resumed = latents(study, entry)
    study.cache = tmp_path / "fresh"
    assert rounds == [0, 1, 2, 2, 3]
    np.testing.assert_array_equal(resumed, latents(study, entry))


def test_latents_are_imported_from_each_tools_files(study):
    ws, names = stylegan_photos(study, 3, mixed=True), list(map(name_of, range(3)))
    torch.save(torch.from_numpy(ws[::-1].copy()), study.path / "e4e.pt")
    (study.path / "order.txt").write_text("\n".join(names[::-1]))
    np.save(study.path / "restyle.npy", {name: [0 * w, w] for name, w in zip(names, ws, strict=True)})
    torch.save(
        {f"in/photos/{n}": {"latent": torch.from_numpy(w)} for n, w in zip(names, ws, strict=True)}, study.path / "r.pt"
    )
    for name, w in zip(names, ws, strict=True):
        (folder := study.path / "out" / name[:-4]).mkdir(parents=True)
        np.savez(folder / "projected_w.npz", w=w[None])
        np.save(study.path / "out" / f"{name[:-4]}.npy", w)
    for keys in [{"latents": "e4e.pt", "order": "order.txt"}] + [
        {"latents": files} for files in ("restyle.npy", "r.pt", "out/*/*.npz", "out/*.npy")
    ]:
        np.testing.assert_array_equal(latents(study, inversion("A", "file", **keys), **STYLEGAN), ws)
    for files, expected in [("e4e.pt", "does not say whose"), ("out/*[01].npy", "no code for street-002.png")]:
        assert expected in study.refusal(**sections("", inversion("A", "file", latents=files), **STYLEGAN))


@pytest.mark.parametrize("generator", [GENERATOR, MAPPED])
def test_walks_from_photos_pass_through_their_untruncated_codes(study, generator):
    ws = write_photos(study, 12)
    for number, w in enumerate(ws):
        np.save(study.path / f"{name_of(number)[:-4]}.npy", w)
    imported = inversion("A", "file", latents="street-*.npy")
    site = study.build(**sections("walk = true", imported, f"{generator}\ntruncation = 0.5", walks="count = 50"))
    assert (site.index["walks"]["source"], site.direction("Chance")["centre"]) == ("photos", "code")
    np.testing.assert_allclose(np.sort(site.scores("Chance")[:, 3, 0]), np.sort(2 * ws[:, 0]), atol=1e-4)


@pytest.fixture(scope="module")
def tiny_resnet(tmp_path_factory):
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("resnet")
    config = transformers.ResNetConfig(embedding_size=8, hidden_sizes=[8, 16], depths=[1, 1])
    transformers.ResNetModel(config).save_pretrained(folder)
    transformers.ConvNextImageProcessorPil(size={"shortest_edge": 16}).save_pretrained(folder)
    return folder


def test_the_loss_reads_a_models_first_block_and_goes_no_further(tiny_resnet, tmp_path):
    images = torch.rand(2, 3, 32, 32, generator=torch.Generator().manual_seed(0)) * 2 - 1
    for folder in (tiny_resnet, save_classifier(tmp_path, ["a", "b"])):
        loss = Loss(str(folder), (32, 32))
        options = {"output_hidden_states": True, **loss.early.options}
        hidden = loss.early.network(loss.early.normalise(images), **options).hidden_states[:2]
        units = [torch.nn.functional.normalize(h.flatten(2).mT if h.ndim == 4 else h, dim=2) for h in hidden]
        expected = images.diff(dim=0).square().mean() + sum(u.diff(dim=0).square().sum(2).mean() for u in units)
        loss.early.network.register_forward_hook(lambda *_: pytest.fail("The whole model ran."))
        assert loss.to_targets(images[:1], loss(images[1:])).item() == pytest.approx(expected.item(), rel=1e-3)


def test_a_hub_model_serves_the_optimiser_and_the_filter(study, tiny_resnet):
    stylegan_photos(study, 6)
    for level in (0, 1):
        Image.new("RGB", (16, 16), (255, level, 255)).save(study.path / f"photos/pink-{level}.png")
    keys = f"features = '{tiny_resnet}'\nkeep = 'photos/street*'\ndrop = 'photos/pink-0.png'"
    photos = inverted(study.write(**sections(keys, inversion("A", "optimise", steps=30), **STYLEGAN)))
    loss, _, plain = photos.inverted[0].errors.mean(0)
    assert len(photos.curated.kept) == 6 and loss < 0.1 * plain
