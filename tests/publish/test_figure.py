"""`walkatlas figure`. The analytic generator paints a code across its image, so a frame says what it shows."""

from base64 import urlsafe_b64encode

import numpy as np
import pytest
from PIL import Image

from analytic import SIZE
from studies import codes, direction, run

HEIGHT = 8
FIRST = 2**31
"""The first seed of the population, which is all the pool when no walk has pictures."""
T = np.linspace(-2, 2, 7)
AXES = np.eye(SIZE)


@pytest.fixture
def figure(study, tmp_path):
    entries = (
        direction(name, "file", path=study.save(f"{at}.npy", AXES[at]), space="z", unit="raw", centre="code")
        for at, name in enumerate(["A & b", "C", "D"])
    )
    study.write("".join(entries), more="[pictures]\nwalks = 0\n[compass]\npool = 8\ndetail = false")
    return lambda link, name="f.png", *more: run("figure", study.path, link, "--out", tmp_path / name, *more)


def shown(path):
    """The code [rows, columns, SIZE] in each frame."""
    pixels = np.asarray(Image.open(path))[::HEIGHT, :, 0]
    return (pixels.reshape(len(pixels), -1, SIZE) / 127.5 - 1) * 10


def walks(*pairs):
    return np.array([codes([seed]) + T[:, None] * AXES[axis] for seed, axis in pairs])


@pytest.mark.parametrize(
    ("link", "rows"),
    [
        ("https://example.org/site/#direction=A+%26+b&walk=3&pins=8,3,1", [(3, 0), (8, 0), (1, 0)]),
        ("#direction=C", [(0, 1)]),
        ("index.html#page=compare&direction=C&compare.with=D&walk=2", [(2, 1), (2, 2)]),
        ("index.html#page=code&direction=C&walk=4", [(4, 0), (4, 1), (4, 2)]),
    ],
)
def test_a_link_gives_its_walks_at_full_resolution(figure, tmp_path, link, rows):
    assert figure(link).exit_code == 0
    np.testing.assert_allclose(shown(tmp_path / "f.png"), walks(*rows), atol=0.05)


def test_sliders_give_a_matrix_of_two_directions(figure, tmp_path):
    assert figure('#page=sliders&sliders.code=5&sliders.mix=[["C",0],["D",0],["A %26 b",1.5]]').exit_code == 0
    t = np.linspace(-2, 2, 9)
    expected = codes([5]) + t[:, None] * AXES[1] + t[:, None, None] * AXES[2] + 1.5 * AXES[0]
    np.testing.assert_allclose(shown(tmp_path / "f.png"), expected, atol=0.05)


def test_a_readers_own_direction_is_remade_from_its_link(figure, tmp_path):
    pool = codes(FIRST + np.arange(8))
    vector = (pool[1] - pool[0]) / np.linalg.norm(pool[1] - pool[0])
    step, t = vector * (pool @ vector).std(), np.arange(-3, 4)[:, None]
    link = f"#page=compass&compass.calibrated={FIRST}~{FIRST + 1}&compass.map={FIRST + 2}~1~&compass.stride=0.5"
    assert figure(link).exit_code == 0
    np.testing.assert_allclose(shown(tmp_path / "f.png"), [pool[2] + (t + 1) / 2 * step], atol=0.05)
    packed = urlsafe_b64encode((100 * AXES[3]).astype("<i2").tobytes()).decode().rstrip("=")
    result = figure(f'#page=sliders&sliders.code=5&sliders.mix=[["Mine",1,"scene:0.5:{packed}"]]', "g.png")
    assert result.exit_code == 0
    expected = codes([5]) + np.linspace(-1.5, 1.5, 9)[:, None] * AXES[3]
    np.testing.assert_allclose(shown(tmp_path / "g.png"), [expected], atol=0.05)
    assert (
        "image 77, which the Compass's pool lacks" in figure("#page=compass&compass.calibrated=77~78", "h.png").output
    )


def test_a_webp_goes_there_and_back_and_labels_add_margins(figure, tmp_path):
    figure("#direction=C&pins=1,2", "f.webp")
    with Image.open(tmp_path / "f.webp") as animation:
        assert animation.size == (2 * SIZE, HEIGHT) and animation.n_frames > 2 * len(T)
        levels = []
        for at in range(animation.n_frames):
            animation.seek(at)
            levels.append(int(np.asarray(animation.convert("L"))[0, 1]))
    assert max(levels) - levels[0] > 40 and abs(levels[-1] - levels[0]) < 10
    figure("#direction=C", "f.png", "--labels")
    assert Image.open(tmp_path / "f.png").height > HEIGHT


@pytest.mark.parametrize(
    ("link", "name", "message"),
    [
        ("#direction=E", "f.png", 'no direction "E"'),
        ("index.html", "f.png", "not a link to a view"),
        ("#walk=x", "f.png", "not the number of a walk"),
        ("#page=compass", "f.png", "holds no direction"),
        ("#page=compass&compass.calibrated=1,2~2", "f.png", "own direction in it cannot be read"),
        ('#page=sliders&sliders.mix=[["Mine",1,"scene:1:A"]]', "f.png", "own direction in it cannot be read"),
        ("#direction=C", "f.gif", "must end in"),
        ("#direction=C", "study/0.npy.png", "left alone"),
    ],
)
def test_a_mistake_is_named_before_rendering(figure, study, link, name, message):
    (study.path / "0.npy.png").write_text("mine")
    result = figure(link, name)
    assert result.exit_code == 1 and message in result.output and not study.log.exists()


def test_a_walk_that_the_study_lacks_is_named(figure):
    assert "code 77, and the study's run from 0 to 9" in figure("#walk=77").output
