/** Remembers the latest result of `compute`, and calls it again only when an argument is another value. */
export function memo<Args extends unknown[], Result>(compute: (...args: Args) => Result) {
  let latest: { args: Args; result: Result } | undefined;
  return (...args: Args): Result => {
    if (!latest?.args.every((arg, i) => Object.is(arg, args[i]))) latest = { args, result: compute(...args) };
    return latest.result;
  };
}

/** Makes a test of whether any of its arguments differs from the last time it was asked. */
export function changes(): (...args: unknown[]) => boolean {
  let seen: unknown;
  const token = memo((..._: unknown[]) => ({}));
  return (...args) => {
    const before = seen;
    seen = token(...args);
    return seen !== before;
  };
}

/**
 * Starts each key's work once, and keeps the `most` that were last asked for. Work that fails is forgotten, so a
 * dropped connection needs no reload.
 */
export function oncePerKey(most = Number.POSITIVE_INFINITY) {
  const kept = new Map<unknown, Promise<unknown>>();
  return <T>(key: unknown, start: () => Promise<T>): Promise<T> => {
    const work = (kept.get(key) as Promise<T> | undefined) ?? start();
    if (!kept.delete(key)) work.catch(() => kept.delete(key));
    kept.set(key, work);
    if (kept.size > most) kept.delete(kept.keys().next().value);
    return work;
  };
}
