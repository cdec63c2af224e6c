export const clamp = (value: number, low: number, high: number) => Math.min(high, Math.max(low, value));

/** Items, by the size of what `value` gives for each, largest first. NaN counts as 0. */
export const bySize = <T>(items: Iterable<T>, value: (item: T) => number) =>
  [...items].sort((a, b) => Math.abs(value(b) || 0) - Math.abs(value(a) || 0));
