"""Small studies with a Compass and sliders, and driving those pages, for the browser tests and the benchmark."""

import base64
import io
import json
import tomllib
from pathlib import Path

import numpy as np
import torch
from PIL import Image

import walkatlas
from studies import codes

EXAMPLE = Path(__file__).parents[2] / "site"


def build(folder, config, directions):
    folder.mkdir(exist_ok=True)
    (folder / "walkatlas.toml").write_text(f"{config}\n[baseline]\ndirections = 0\n{directions}", encoding="utf-8")
    return walkatlas.open_site(walkatlas.build(folder, quiet=True))


def landscapes(pool=96, live=True):
    """The example's generator and scorer, with few walks."""
    example = tomllib.loads((EXAMPLE / "walkatlas.toml").read_text("utf-8"))
    scorer = example["scorers"][0]
    return f"""
        live = {str(live).lower()}
        generator = {{ checkpoint = "{(EXAMPLE / "generator.safetensors").as_posix()}", truncation = 0.9 }}
        walks = {{ count = 8, steps = 3, population = 256 }}
        compass = {{ pool = {pool} }}
        [[scorers]]
        python = "{scorer["python"]}"
        weights = "{(EXAMPLE / "scorer.safetensors").as_posix()}"
        attributes = {scorer["attributes"]}
    """


def record(site, key):
    return site.record(site.index[key])


def extremes(site, attribute, count=8, label=None):
    """The ids of the pool's lowest and highest images in an attribute."""
    pool = record(site, "compass")
    order = np.argsort(site.column(pool["scores"])[:, site.attributes.index(attribute)], kind="stable")
    ids = [pool["ids"][at] for at in order if label is None or pool["labels"][at] == label]
    return ids[:count], ids[-count:]


def sorting(left, right, *more):
    """The Compass's address with these images sorted."""
    return "&".join([f"#page=compass&compass.sorted={','.join(map(str, left))}~{','.join(map(str, right))}", *more])


def tile(reader, id, within=".pool"):
    return reader.page.locator(f'{within} [data-id="{id}"]')


def ids_in(reader, selector):
    return reader.page.locator(f"{selector} .tile").evaluate_all("all => all.map(e => +e.dataset.id)")


def drag(reader, source, place, release=True):
    source.hover(position={"x": 20, "y": 10})
    reader.mouse.down()
    box = reader.page.locator(f'[data-place="{place}"]').bounding_box()
    reader.mouse.move(box["x"] + box["width"] / 2, box["y"] + 12, steps=2)
    if release:
        reader.mouse.up()
        reader.settle()


def export(reader, name, folder):
    """Names the direction, exports it into `folder`, and returns the file."""
    reader.page.get_by_role("textbox", name="Name").fill(name)
    with reader.page.expect_download() as download:
        reader.press("Export")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def choose_file(reader, path):
    with reader.page.expect_file_chooser() as chooser:
        reader.page.get_by_role("button", name="Import").click()
    chooser.value.set_files(path)


def slider(reader, name):
    return reader.page.get_by_role("slider", name=name, exact=True)


def slide(reader, name, share):
    """Drags a slider's thumb from the middle to `share` of the way to its right end."""
    box = slider(reader, name).bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    reader.mouse.move(x, y)
    reader.mouse.down()
    reader.mouse.move(x + share * box["width"] / 2, y, steps=3)
    reader.mouse.up()
    reader.settle()


def mix(reader):
    """Where each slider stands."""
    return dict(json.loads(reader.state["sliders.mix"]))


def canvases(reader, selector):
    """The pixels [n, H, W, 3] of what the live generator drew."""
    addresses = reader.page.locator(f"{selector} canvas").evaluate_all("all => all.map(c => c.toDataURL())")
    files = [io.BytesIO(base64.b64decode(address.partition(",")[2])) for address in addresses]
    return np.array([Image.open(file).convert("RGB") for file in files], int)


def grey_levels(images):
    """Images [n, C, H, W] in [-1, 1] as [n, H, W, C] from 0 to 255."""
    return ((images.clamp(-1, 1) + 1) * 127.5).round().permute(0, 2, 3, 1).numpy()


def latents(generator, seeds, truncation, label=None):
    """What the generator reads for these seeds: truncated W [n, L, D], or else Z [n, D]."""
    z = torch.from_numpy(codes(seeds, generator.z_dim)).float()
    return generator.w_avg.lerp(generator.map(z, label), truncation) if generator.num_ws else z * truncation


def paused(network, ws, layer):
    return network.advance(network.controls(ws), stop=network.layers.index(layer) + 1)


def points(network, ids, space):
    """The true points [n, D] of these seeds, at the truncation of `landscapes`."""
    ws = latents(network, ids, 0.9)
    return (ws[:, 0] if space == "w" else paused(network, ws, space).x.flatten(1)).numpy()


def walked(network, id, saved, steps):
    """The frames of a saved direction's walk from one image."""
    ws, offsets = (
        latents(network, [id] * len(steps), 0.9),
        steps[:, None] * saved["sigma"] * torch.tensor(saved["vector"]),
    )
    if saved["space"] == "w":
        return grey_levels(network.synthesize(ws + offsets[:, None]))
    carry = paused(network, ws, saved["space"])
    return grey_levels(network.advance(network.controls(ws), carry._replace(x=carry.x + offsets.view_as(carry.x))).x)


def sort_by_mouse_and_keys(reader, left, right):
    for id in right:
        drag(reader, tile(reader, id), "right")
    for id in left:
        tile(reader, id).focus()
        reader.type("l")
