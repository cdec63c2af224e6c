"""Sites written from made-up arrays through the real analysis and publishing code, with no torch or UMAP."""

import numpy as np

from walkatlas.analysis.changes import area_holding_most
from walkatlas.analysis.direction import analyse
from walkatlas.analysis.inputs import Basis, RandomWalks, Starts, Walked
from walkatlas.analysis.overview import compare
from walkatlas.analysis.population import Population
from walkatlas.bundle.storage import write_column, write_record
from walkatlas.bundle.versions import versions
from walkatlas.bundle.writer import write_direction, write_index
from walkatlas.config.sections import Publishing
from walkatlas.pages.contents import read_contents
from walkatlas.pages.html import write_pages
from walkatlas.pages.output import Output
from walkatlas.render.sprites import Layout

METHODS = ["svm", "sefa", "random"]
RESISTANT = 17


def _frames(layout, walks, steps):
    """Flat colours: red follows the step and green the walk, so that a test can tell which frame it sees."""
    frames = np.full((len(walks), steps, layout.height, layout.width, 3), 128, np.uint8)
    frames[..., 0] = np.linspace(0, 255, steps)[None, :, None, None]
    frames[..., 1] = (walks * 37 % 256)[:, None, None, None]
    return frames


def _pictures(output, layout, steps):
    chunks = np.array_split(np.arange(layout.walks), range(32, layout.walks, 32))
    sheets = [sheet for chunk in chunks for sheet in layout.encode(_frames(layout, chunk, steps))]
    return layout.record([output.add("sprites", sheet, ".webp") for sheet in sheets])


def _creating(output, pool, attributes):
    """The index's keys for a Compass in 512 dimensions, and for a grid of the first two directions."""
    random = np.random.default_rng(1)

    def gallery(count):
        pictures = _pictures(output, Layout(count, (0,), 32, 32), 1)
        empty = {"walked": 0, "labels": None, "classes": [], "latents": None}
        return empty | {"ids": list(range(count)), "pictures": pictures}

    points, scores = (write_column(output, random.integers(256, size=(pool, n)), "uint8") for n in (512, attributes))
    scene = {"space": "w", "bytes": points, "steps": write_column(output, np.full(512, 0.02))}
    grid = {"steps": 5, "pictures": _pictures(output, Layout(12, tuple(range(25)), 32, 32), 25)}
    compass = gallery(pool) | {"generator": "0" * 16, "scores": scores, "levels": {"scene": scene}}
    sliders = gallery(12) | {"shown": [0, 1], "moves": None, "grid": grid}
    return {"compass": write_record(output, compass), "sliders": write_record(output, sliders)}


def _about(index, names, steps):
    method, subject = METHODS[index % len(METHODS)], index % len(names)
    training = {
        "scorer": 0,
        "attribute": names[subject],
        "circular": True,
        "precision": 0.95,
        "recall": 0.9,
        "f1": 0.92,
        "accuracy": 0.93,
    }
    return {
        "name": f"Direction {index}",
        "method": method,
        "origin": "Made up for a test.",
        "unsupervised": method != "svm",
        "space": "w",
        "layers": None,
        "centre": "neutral",
        "unit": "sigma",
        "orthogonal_to": [],
        "training": training if method == "svm" else None,
        "stride": 1.0 + index,
        "outside": (np.linspace(-1, 1, steps) ** 2 * min(1, 0.3 * index)).tolist(),
        "target": subject if method == "svm" else None,
    }


def _plant(index, effects, start, t):
    """Changes a direction's `effects` [N, K], and gives the bends [T, K] to add to every walk, in s.d."""
    bends = np.zeros((len(t), effects.shape[1]))
    if index == 0:
        effects[:, 3] += 0.9 * (start[:, 4] > 0.5)
    elif index == 1:
        effects[RESISTANT, 1] = 0.05
        effects[:, 3] += 0.5 * start[:, 0] * start[:, 5] / start[:, 5].std()
        bends[:, 4] = np.minimum(t, 0)
    elif index == 2:
        bends[:, 5] = -0.3 * t**2
    else:
        effects[:, [index, index + 1]] -= [1.0, -0.5]
        effects[:, [0, 2]] += [0.6, 0.1 * index]
    return bends


def _changes(index, walks):
    """Even directions change the whole image, and odd ones its top quarter."""
    mean = np.full((16, 16), 0.2) * (np.arange(16)[:, None] < (4 if index % 2 else 16))
    return mean, np.full(walks, area_holding_most(mean))


def _place(index):
    """The `vector` and `group` of a planted direction. One is in another space, and the last two are repeats."""
    return ("z" if index == 2 else "w", np.random.default_rng(index).normal(size=8)), "Repeats" if index > 2 else None


def write_planted_site(out, **options):
    """Five directions with something for every page to find.

    Direction 0 raises attribute 3 where attribute 4 starts high, and is expected to lower attribute 1. Along
    direction 1, attribute 4 saturates, 0 and 5 interact, and one code resists. Along direction 2, attribute 5
    turns round. Directions 3 and 4 are weaker repeats with direction 0's subject.
    """
    return write_site(out, walks=150, directions=5, classes=3, extras=True, planted=True, **options)


def write_site(
    out,
    walks=60,
    attributes=6,
    steps=7,
    directions=3,
    classes=0,
    pictures=True,
    extras=False,
    title="Synthetic",
    names=None,
    direction=None,
    planted=False,
    raw=(),
    tangled=False,
    pool=0,
    article=None,
    mixing=None,
):
    """Direction i raises attribute i and lowers the next. `pictures` is a switch or a Layout.

    `names` replaces the attributes' names, and `direction` overrides keys of every direction's entry. The
    directions at the positions `raw` count in code units of 10σ. `tangled` ones move a fifth of the attributes.
    A `pool` of that many images adds the Compass and sliders, and `article` is the path of a Markdown file.
    `mixing` [K, K] makes the population's scores from its codes, and so correlates them.
    """
    random = np.random.default_rng(0)
    names = names or [f"Attribute_{k}" for k in range(attributes)]
    attributes = len(names)
    t = np.linspace(-2, 2, steps)
    sd = 1 + np.arange(attributes) % 3
    about = {
        "title": title,
        "description": "",
        "generator": {"architecture": "Made up", "width": 32, "height": 32, "truncation": 0.7, "feature_layer": "8"},
        "scorers": [{"name": "classifier", "kind": "python", "role": "both", "model": None}],
        "attributes": [{"name": name, "scorer": 0, "prompts": []} for name in names],
        "distances": [],
        "agreement": [],
        "filter": None,
    }
    if extras:
        about["scorers"].append({"name": "siglip", "kind": "zero-shot", "role": "judge", "model": "some/model"})
        about["attributes"][-1] |= {"scorer": 1, "prompts": ["a photo of snow", "a photo of grass"]}
        about["distances"] = [{"name": "pixel distance", "typical": 0.5}]
        about["agreement"] = [{"attribute": names[-1], "scorers": [0, 1], "pearson": 0.81, "spearman": 0.78}]
        about["filter"] = {"rules": [{"attribute": names[0], "min": None, "max": 1.5}], "dropped": 0.07}
    start = random.normal(size=(walks, attributes)) * sd
    class_names = [f"Class {c}" for c in range(classes)]
    starts = Starts(np.arange(walks), start, "seeds", class_names, np.arange(walks) % classes if classes else None)
    layout = Layout(walks, tuple(range(steps)), 32, 32) if pictures is True else pictures
    with Output(out) as output:
        made = {"config": {}, "seeds": None, "models": [], "inputs": [], "versions": versions(), "device": None}
        parts = {"provenance": write_record(output, made)} | (_creating(output, pool, attributes) if pool else {})
        codes, written = random.normal(size=(500, attributes)), []
        basis = Basis(Population((codes if mixing is None else codes @ mixing) * sd, codes), starts)
        about["attributes"] = [basis.population.entry(at, **each) for at, each in enumerate(about["attributes"])]
        luck = np.random.default_rng(1)
        chance = luck.normal(0, 0.12, (20, 1, 1, attributes)) + luck.normal(0, 0.12, (20, 12, 1, attributes))
        baseline = RandomWalks("w", t, chance * t[:, None] * sd) if planted else None
        record = _pictures(output, layout, steps) if layout else None
        for index in range(directions):
            effects = random.normal(0, 0.12, (walks, attributes))
            effects[:, (index + 1) % attributes] -= 0.5
            effects[:, index % attributes] += 1.0
            if tangled:
                effects += random.normal(0, 0.2, attributes)
            noise = random.normal(0, 0.12, (walks, steps, attributes))
            if planted:
                noise += _plant(index, effects, start, t)
            scores = (start[:, None] + (effects[:, None] * t[:, None] + noise) * sd).astype(np.float32)
            positions = random.normal(size=(walks, 2)) + 5 * (np.arange(walks) % 2)[:, None]
            distances = (random.uniform(0.05, 0.2, (walks, 1)) * np.abs(t))[..., None] if extras else None
            entry = _about(index, names, steps) | (direction or {})
            if planted:
                entry |= {"companions": [] if index else [1]} | ({"target": 0} if index > 2 else {})
            place = _place(index) if planted else ()
            entry, per_unit = (entry | {"unit": "raw"}, 10) if index in raw else (entry, 1)
            travel = {key: entry.pop(key) for key in ("stride", "outside")}
            entry = {"companions": [], "t": (t / per_unit).tolist()} | entry
            known = {"random": None if index in raw else baseline, "travel": travel, "changes": _changes(index, walks)}
            walked = Walked(entry, scores, positions, "UMAP", distances, record, *place, **known)
            written.append(write_direction(output, walked, analyse(walked, basis)))
        comparison = compare([each.outline for each in written], baseline, basis)
        index = write_index(output, about, basis, written, comparison, parts)
        known = {"direction": [each.entry["name"] for each in written], "attribute": names}
        contents = read_contents(Publishing.model_construct(articles=[article] if article else []), {"": known})
        write_pages(output, contents.write(output, {"": index}))
    return out
