export const clamp = (value: number, low: number, high: number) => Math.min(high, Math.max(low, value));

/** Items, by the size of what `value` gives for each, largest first. NaN counts as 0. */
export const bySize = <T>(items: Iterable<T>, value: (item: T) => number) =>
  [...items].sort((a, b) => Math.abs(value(b) || 0) - Math.abs(value(a) || 0));

/** Where a value lies among ascending `marks`: 1.5 is half way from the second to the third. */
export function placeAmong(marks: number[], value: number): number {
  const above = marks.findIndex((mark) => mark >= value);
  if (above <= 0) return above ? marks.length - 1 : 0;
  return above - (marks[above] - value) / (marks[above] - marks[above - 1]);
}

/** The value at a place between two of some values. */
export function valueAt(values: ArrayLike<number>, place: number): number {
  const [before, after] = [values[Math.floor(place)], values[Math.ceil(place)]];
  return before + (after - before) * (place % 1);
}
