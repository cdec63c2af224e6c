import assert from "node:assert/strict";
import { test } from "node:test";
import { separate } from "../src/create/compass/svm";
import ANSWERS from "./svm.json";

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

for (const { name, points, sides, normal, intercept } of ANSWERS) {
  test(`the SVM finds scikit-learn's plane for ${name}`, () => {
    const rows = points.map((point) => Float32Array.from(point));
    const found = separate(rows, sides);
    const weights = [...found.weights];
    const errors = normal.map((value, k) => sum(weights.map((weight, i) => weight * points[i][k])) - value);
    assert.ok(Math.hypot(...errors) < 0.005 * Math.hypot(...normal), `the normal is off by ${errors}`);
    assert.ok(Math.abs(found.intercept - intercept) < 0.005, `the intercept is ${found.intercept}`);
    // A saved direction is refused unless its weights balance.
    assert.ok(Math.abs(sum(weights)) < 1e-9);
    assert.ok(weights.every((weight, i) => weight * sides[i] > -1e-12 && Math.abs(weight) < 1 + 1e-12));
  });
}

test("the SVM finds no direction between two copies of one point", () => {
  const point = Float32Array.of(1, 2);
  assert.deepEqual(separate([point, point], [-1, 1]), { weights: Float64Array.of(-1, 1), intercept: 0 });
});
