import assert from "node:assert/strict";
import { test } from "node:test";
import type { Walks } from "../src/data/walks";
import { fitSelector, includes, walksInRegion, walksOfClass, walksWhere } from "../src/state/selection";
import type { Box } from "../src/state/state";
import { range, STUDY, seeded } from "./cases";

const [K, N] = [STUDY.names.length, STUDY.walks.count];

/** Values are few, so that many lie exactly on an edge or a threshold. Some sets are empty, and some whole. */
function cases() {
  const random = seeded(3);
  const value = () => (random.below(9) - 4) / 2;
  const floats = (count: number) => Float32Array.from(range(count), value);
  const side = (far: number) => (random.below(4) ? value() : far);
  const span = () => [side(-Infinity), side(Infinity)].sort((a, b) => a - b);
  return range(200).map(() => {
    const [[x0, x1], [y0, y1], share] = [span(), span(), random.pick([0, 0.2, 0.7, 1])];
    return {
      walks: { values: floats(K * N), r2: floats(K * N), positions: floats(2 * N) } as Walks,
      starts: floats(K * N),
      among: range(N).filter(() => random.fraction() < share),
      box: [x0, y0, x1, y1] as Box,
      held: random.below(K),
      when: range(random.below(4)).map(() => ({
        attribute: random.below(K),
        above: random.fraction() < 0.5,
        threshold: value(),
      })),
    };
  });
}

const CASES = cases();
const inside = (box: Box, x: number, y: number) => !(x < box[0] || y < box[1] || x > box[2] || y > box[3]);

test("a brush on the regression plot takes the fits inside it, whatever was brushed before", () => {
  const select = fitSelector(STUDY);
  const brushed = (...given: Parameters<typeof select>) => {
    const { walks, fits } = select(...given);
    return { walks: [...walks], fits: fits.map((each) => [...each]) };
  };
  for (const { walks, among, box, held } of CASES) {
    const fits = range(K).map((k) =>
      among.filter((w) => inside(box, walks.values[k * N + w], walks.r2[k * N + w])),
    );
    assert.deepEqual(brushed(walks, Uint32Array.from(among), box, null), {
      walks: among.filter((walk) => fits.flat().includes(walk)),
      fits,
    });
    assert.deepEqual(brushed(walks, Uint32Array.from(among), box, held), {
      walks: fits[held],
      fits: range(K).map(() => fits[held]),
    });
  }
});

test("a brush on the projection takes the walks inside it", () => {
  for (const { walks, among, box } of CASES) {
    const expected = among.filter((w) => inside(box, walks.positions[2 * w], walks.positions[2 * w + 1]));
    assert.deepEqual([...walksInRegion(walks, Uint32Array.from(among), box)], expected);
  }
});

test("a walk must meet every condition, and one at a threshold is not above it", () => {
  for (const { starts, among, when } of CASES) {
    let expected = among;
    for (const { attribute, above, threshold } of when) {
      const row = starts.slice(attribute * N);
      expected = expected.filter((walk) => (above ? row[walk] > threshold : row[walk] <= threshold));
    }
    assert.deepEqual([...walksWhere(STUDY, starts, Uint32Array.from(among), when)], expected);
  }
});

test("a set includes its walks and no others", () => {
  for (const { among } of CASES) {
    const set = Uint32Array.from(among);
    assert.deepEqual(
      range(N + 1).filter((walk) => includes(set, walk)),
      among,
    );
  }
});

test("a class takes its walks, and no class takes them all", () => {
  assert.deepEqual(
    [...walksOfClass(STUDY, 0)],
    range(N).filter((walk) => walk % 3 === 0),
  );
  assert.deepEqual([...walksOfClass(STUDY, null)], range(N));
  assert.deepEqual([...walksOfClass({ ...STUDY, classOf: null }, 1)], range(N));
});
