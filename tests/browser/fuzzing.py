"""Seeded junk for the viewer's readers: links, and records that are wrong although their hashes are right."""

import base64
import copy
import hashlib
import random
import re
from urllib.parse import quote

import msgpack

from browser.driving import NONSENSE

SHARED_KEYS = [
    "direction",
    "measure",
    "fits",
    "only",
    "region",
    "when",
    "zoom",
    "held",
    "walk",
    "pins",
    "sort",
    "order",
    "class",
    "plain",
    "brushed",
    "skip",
    "dots",
    "step",
    "look",
    "wipe",
]

UNUSABLE = [
    *["NaN", "-1", "1e999", "9" * 400, "__proto__", "constructor", "toString", "null", "{}", "[[", "\0", "-1,2.5,x"],
    *['<img src="x">', '[["__proto__",1]]', "x" * 5000, "x," * 1000, "x>1;" * 1000, "x~y~z", ">" * 5000],
]
"""Values that no key can use."""

EXTREME = [
    *["", "0", "1", ",,,", "1e308,1e308,1e308,1e308", "-1e308,-1e308,1e308,1e308", "0,0,0,0", "200,1e38,-1e38"],
    *["2,1e308,1e308", "Infinity,Infinity,Infinity,Infinity", ",".join(map(str, range(500))), "0~0", "0~1~2", "0~1e9"],
    *["Attribute_0>1e308", "Attribute_0<-1e308;Attribute_0>0", "Attribute_1", "Direction 1", "[]", "[[1,2]]"],
]
"""Values that some key can."""

ESCAPES = ["%", "%E0%A4%A", "%00", "%FF%FE", "%ED%A0%80"]


def fuzz_links(reader, page, own_keys, rounds):
    """Gives every key of a page junk, all at once. What is of no use must be named, and change nothing."""
    draw, keys = random.Random(page), [*(f"{page}.{key}" for key in own_keys), *SHARED_KEYS]
    reader.go(f"page={page}")
    usual = reader.text("main")
    for _ in range(rounds):
        chosen = draw.sample(keys, 4)
        reader.go(link := "&".join([f"page={page}", *(f"{key}={quote(draw.choice(UNUSABLE))}" for key in chosen)]))
        reader.assert_sound(link[:300])
        assert {part.partition("=")[0] for part in reader.ignored()} == set(chosen), link[:300]
        if not any("." in key for key in chosen) and "direction" not in chosen:
            reader.press("Dismiss")
            assert reader.text("main") == usual, link[:300]
        values = [*map(quote, EXTREME), *ESCAPES]
        reader.go(link := "&".join([f"page={page}", *(f"{key}={draw.choice(values)}" for key in keys)]))
        reader.assert_sound(link[:300])


def write_twin(site, content):
    """Stores any bytes as a record's script, under the name that goes with them."""
    name = hashlib.sha256(content).hexdigest()[:20]
    (site.folder / f"data/{name}.js").write_text(f'walkatlasRecord("{name}","{base64.b64encode(content).decode()}")')
    return name


def at(value, path):
    for key in path:
        value = value[key]
    return value


def replaced(record, path, value):
    record = copy.deepcopy(record)
    at(record, path[:-1])[path[-1]] = value
    return record


def page_with(site, place, content):
    """A page of the site in which the record named at `place` in the index, or else the index, is `content`."""
    html = (site.folder / "index.html").read_text("utf-8")
    index = re.search(r'data-index="(\w+)"', html)[1]
    name = write_twin(site, content if isinstance(content, bytes) else msgpack.packb(content))
    if place:
        name = write_twin(site, msgpack.packb(replaced(site.index, place, name)))
    (path := site.folder / f"fuzzed-{name}.html").write_text(html.replace(index, name), "utf-8")
    return path


def record_at(site, place):
    return copy.deepcopy(site.record(at(site.index, place)) if place else site.index)


def _paths(value, path=()):
    """The path of every part of a record, with only the first item of each list."""
    keys = value if isinstance(value, dict) else range(min(1, len(value))) if isinstance(value, list) else ()
    for key in keys:
        yield (*path, key)
        yield from _paths(value[key], (*path, key))


def _mutations(value):
    """Wrong values for a part, each with whether it is surely wrong: a list may be shorter, and much may be nil."""
    others = [each for each in ("junk", 1.5, [[], "junk"], {"a": 1}) if not isinstance(value, type(each))]
    surely = [each for each in others if not (each == 1.5 and type(value) is int)] if value is not None else [b""]
    perhaps = [None]
    if isinstance(value, list):
        perhaps += [[], value[1:], value * 2]
    elif type(value) is int:
        perhaps += [-1, 0, 2**40, 0.5]
    return [*((each, True) for each in surely), *((each, False) for each in perhaps)]


def fuzz_record(reader, site, place, pages, count=None, seed=0):
    """Spoils `count` of a record's parts in turn, or all. The file must be named unless that part is not shown."""
    draw, record = random.Random(f"{place}{seed}"), record_at(site, place)

    def look(path):
        reader.page.goto(f"{path.as_uri()}#page={pages[0]}")
        texts = []
        for page in pages:
            reader.go(f"page={page}")
            if alerts := reader.page.get_by_role("alert").all_text_contents():
                return alerts, texts
            texts.append(reader.text("main"))
        return [], texts

    _, usual = look(site.folder / "index.html")
    paths = list(_paths(record))
    for path in draw.sample(paths, count or len(paths)):
        value, surely = draw.choice(_mutations(at(record, path)))
        alerts, texts = look(page := page_with(site, place, replaced(record, path, value)))
        page.unlink()
        case = f"{place} {path} = {value!r:.80}"
        assert reader.errors == [], case
        assert all(re.search(r"The file .* (is damaged|has format)", alert) for alert in alerts), (case, alerts)
        assert not re.search(NONSENSE, " ".join(texts)), case
        assert alerts or not surely or texts == usual, case
