// A linear soft-margin SVM with C = 1 and an unpenalised intercept, which is what the builder trains.

const C = 1;
/** As scikit-learn's. */
const TOLERANCE = 1e-3;
const MOST_ROUNDS = 100_000;

/** One row's dot products with those from `first` on, four at once, since reading takes most of the time. */
function fourProducts(row: Float32Array, rows: Float32Array[], first: number): number[] {
  const last = rows.length - 1;
  const a = rows[first];
  const b = rows[Math.min(first + 1, last)];
  const c = rows[Math.min(first + 2, last)];
  const d = rows[Math.min(first + 3, last)];
  let withA = 0;
  let withB = 0;
  let withC = 0;
  let withD = 0;
  for (let k = 0; k < row.length; k++) {
    const value = row[k];
    withA += value * a[k];
    withB += value * b[k];
    withC += value * c[k];
    withD += value * d[k];
  }
  return [withA, withB, withC, withD];
}

/** Every pair's dot product [n, n]. */
function gram(rows: Float32Array[]): Float64Array[] {
  const products = rows.map(() => new Float64Array(rows.length));
  for (let i = 0; i < rows.length; i++) {
    for (let j = 0; j <= i; j += 4) {
      const sums = fourProducts(rows[i], rows, j);
      for (let k = j; k <= Math.min(j + 3, i); k++) products[i][k] = products[k][i] = sums[k - j];
    }
  }
  return products;
}

/**
 * The plane normal · x + intercept = 0 between points [n, D] whose sides are −1 and 1. Its normal is the sum of
 * the points times their weights [n].
 *
 * Sequential minimal optimisation of the dual: each round shifts weight between the two points for which
 * that gains most. A point's weight is its multiplier times its side, so the weights always sum to zero.
 */
export function separate(
  rows: Float32Array[],
  sides: number[],
): { weights: Float64Array; intercept: number } {
  const count = rows.length;
  const kernel = gram(rows);
  const weights = new Float64Array(count);
  const most = Float64Array.from(sides, (side) => Math.max(side * C, 0));
  /** The intercept that would put each point exactly on its margin. */
  const wanted = Float64Array.from(sides);
  let intercept = 0;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    let up = -1;
    for (let i = 0; i < count; i++) {
      if (weights[i] < most[i] && (up < 0 || wanted[i] > wanted[up])) up = i;
    }
    let down = -1;
    let gain = 0;
    let shift = 0;
    let least = Number.POSITIVE_INFINITY;
    for (let i = 0; i < count; i++) {
      if (weights[i] <= most[i] - C) continue;
      least = Math.min(least, wanted[i]);
      const gap = wanted[up] - wanted[i];
      const step = gap / Math.max(kernel[up][up] + kernel[i][i] - 2 * kernel[up][i], 1e-12);
      if (gap <= 0 || gap * step <= gain) continue;
      down = i;
      gain = gap * step;
      shift = step;
    }
    intercept = (wanted[up] + least) / 2;
    if (wanted[up] - least < TOLERANCE) break;
    shift = Math.min(shift, most[up] - weights[up], weights[down] - (most[down] - C));
    weights[up] += shift;
    weights[down] -= shift;
    for (let i = 0; i < count; i++) wanted[i] -= shift * (kernel[up][i] - kernel[down][i]);
  }
  return { weights, intercept };
}
