import assert from "node:assert/strict";
import { test } from "node:test";
import { offeredPages, readLink, writeLink } from "../src/pages";
import { writeFragment } from "../src/state/fragment";
import { type Box, INITIAL, MAX_PINS, MAX_ZOOM, ORDERS, SORTS, type State } from "../src/state/state";
import { range, STUDY, seeded } from "./cases";

function read(link: string) {
  const ignored: string[] = [];
  return { state: readLink(STUDY, link, (key) => ignored.push(key)), ignored };
}

function randomState({ fraction, below, pick, several }: ReturnType<typeof seeded>): State {
  const number = () => (fraction() - 0.5) * 10 ** pick([-9, 0, 2, 25]);
  const span = () => [pick([number(), -Infinity]), pick([number(), Infinity])].sort((a, b) => a - b);
  const box = ([x0, x1] = span(), [y0, y1] = span()): Box => [x0, y0, x1, y1];
  const text = () => several(8, () => pick([..."a1 &=#%+,;.<?é🙂"])).join("");
  const [attribute, walk] = [() => below(STUDY.names.length), () => below(STUDY.walks.count)];
  const all: Partial<State> = {
    page: pick(offeredPages(STUDY).slice(1)).name,
    measure: "slope",
    fits: box(),
    brushed: "effect",
    only: true,
    region: box(),
    when: several(4, () => ({ attribute: attribute(), above: fraction() < 0.5, threshold: number() })),
    zoom: [1 + fraction() * (MAX_ZOOM - 1), number(), number()],
    held: attribute(),
    walk: walk(),
    pins: several(MAX_PINS, walk),
    sort: pick(SORTS),
    find: text(),
    order: pick([...ORDERS, ...STUDY.distances.keys()]),
    skip: walk(),
    class: below(STUDY.walks.classes.length),
    plain: true,
    step: below(STUDY.walks.steps),
    own: { "compass.saved": text(), "sliders.mix": text() },
  };
  const some = Object.fromEntries(Object.entries(all).filter(() => fraction() < 0.5));
  return { ...INITIAL, direction: 1 + below(STUDY.directions.length - 1), named: true, ...some };
}

test("a state comes back whole from its fragment, by way of a URL", () => {
  const random = seeded(1);
  for (const _ of range(300)) {
    const state = randomState(random);
    const { hash } = new URL(`https://example.org/${writeFragment(STUDY, state)}`);
    assert.deepEqual(read(hash), { state, ignored: [] });
  }
});

test("a link names the first direction too, since a rebuild may put another first", () => {
  assert.equal(writeLink(STUDY, INITIAL), "#direction=Snow");
});

test("a link has nothing of the other pages", () => {
  const own = { "compass.level": "detail", "sliders.code": "103" };
  const link = writeLink(STUDY, { ...INITIAL, page: "compass", held: 1, own });
  assert.equal(link, "#page=compass&compass.level=detail");
});

test("a link finds the same things in a study that has them in another order", () => {
  const other = {
    ...STUDY,
    ids: STUDY.ids.toReversed(),
    names: STUDY.names.toReversed(),
    directions: STUDY.directions.toReversed(),
  };
  const link = writeLink(STUDY, { ...INITIAL, direction: 1, held: 2, walk: 3, pins: [0, 39] });
  const { direction, held, walk, pins } = readLink(other, link, assert.fail);
  assert.deepEqual({ direction, held, walk, pins }, { direction: 4, held: 4, walk: 36, pins: [39, 0] });
});

test("a part that cannot be used is reported, and the rest is followed", () => {
  const parts = `page=nowhere direction=snow direction=0 held=constructor class=0 measure=Slope only=yes
    fits=1,2,3 fits=1,2,3,4,5 fits=2,0,1,1 fits=0,,1,1 region=NaN,0,1,1 zoom=0.5,0,0 zoom=2,Infinity,0 zoom=2,0
    when=cold when=cold>x when=cold>Infinity when=cold>1;heat<1 walk=101 walk=-100 walk=1e2 skip=40 step=7
    order=distance:none find=${"a".repeat(201)} __proto__=1 nowhere.key=1 hovered=1`;
  for (const part of parts.split(/\s+/)) {
    const { state, ignored } = read(`#${part}&sort=name`);
    assert.deepEqual(ignored, [part.split("=")[0]], part);
    assert.deepEqual({ ...state, named: false }, { ...INITIAL, sort: "name" }, part);
  }
});

test("a list keeps the items that it can use", () => {
  assert.deepEqual(read("#pins=103,104,x,100"), { state: { ...INITIAL, pins: [1, 0] }, ignored: ["pins"] });
  const { state, ignored } = read(`#pins=${"100,".repeat(MAX_PINS + 1)}`);
  assert.deepEqual([state.pins.length, ignored], [MAX_PINS, ["pins"]]);
});

test("an enormous link is refused whole", () => {
  const { state, ignored } = read(`#held=fog${"&".repeat(100_000)}`);
  assert.deepEqual([state, ignored.length], [INITIAL, 1]);
});

test("a damaged link gives a state that a sound link could give", () => {
  const random = seeded(2);
  const scraps = ["", ..."&=,;.%-<#0\0\ud800", "%ff", "NaN", "1e999", "99999999999", "&__proto__="];
  let refused = 0;
  for (const _ of range(500)) {
    let link = writeFragment(STUDY, randomState(random));
    for (const scrap of random.several(6, () => random.pick(scraps))) {
      const at = random.below(link.length);
      link = link.slice(0, at) + scrap + link.slice(at + random.below(4));
    }
    const { state, ignored } = read(link);
    const again = read(writeFragment(STUDY, state));
    assert.deepEqual(again.ignored, [], link);
    // As text, in which 0 and −0 are the same.
    assert.equal(JSON.stringify({ ...again.state, named: state.named }), JSON.stringify(state), link);
    refused += +(ignored.length > 0);
  }
  assert.ok(refused > 250, "too few of the links were damaged");
});

/** Links as the release of format 1 wrote them, with their meaning. People have published such links. */
const RELEASED: [string, Partial<State>][] = [
  ["#direction=Snow", { named: true }],
  [
    "#direction=Snow,+holding+clouds&measure=slope&fits=-Infinity,0.8,Infinity,Infinity&only=1&held=sun+size",
    {
      direction: 1,
      named: true,
      measure: "slope",
      fits: [-Infinity, 0.8, Infinity, Infinity],
      only: true,
      held: 2,
    },
  ],
  [
    "#direction=Snow&region=-1.5,2,3,4.25&zoom=2.5,-1,1e-7&walk=106&pins=109,100&class=tabby+cat&plain=1",
    {
      named: true,
      region: [-1.5, 2, 3, 4.25],
      zoom: [2.5, -1, 1e-7],
      walk: 2,
      pins: [3, 0],
      class: 0,
      plain: true,
    },
  ],
  [
    "#page=explain&direction=Snow&when=cold%3E0.5%3Ba%3Eb%253Bc%3C1%3C-2",
    {
      page: "explain",
      named: true,
      when: [
        { attribute: 0, above: true, threshold: 0.5 },
        { attribute: 3, above: false, threshold: -2 },
      ],
    },
  ],
  [
    "#direction=Snow&sort=effect&find=su&order=highest",
    { named: true, sort: "effect", find: "su", order: "highest" },
  ],
  ["#direction=Snow&sort=name&order=lowest", { named: true, sort: "name", order: "lowest" }],
  ["#direction=Snow&order=distance%3Apixel+distance", { named: true, order: 0 }],
  [
    "#page=compass&direction=Snow&compass.sorted=100,103%7E106",
    { page: "compass", named: true, own: { "compass.sorted": "100,103~106" } },
  ],
  ...["overview", "compare", "code", "bias", "curves", "sliders", "photos"].map(
    (page): [string, Partial<State>] => [`#page=${page}`, { page }],
  ),
];

test("links of the released version give the same state", () => {
  for (const [link, meaning] of RELEASED)
    assert.deepEqual(read(link), { state: { ...INITIAL, ...meaning }, ignored: [] });
});
