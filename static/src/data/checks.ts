// What a record must hold, written once: a check tests a decoded value, and its type describes that value.

/** The lengths known so far, by letter. The first use of a letter sets it, and later ones must agree. */
export type Sizes = Record<string, number>;
/** A length: itself, its letter, or null for any. */
type Size = number | string | null;

/** Gives the value, or throws the path of the first part of it that is wrong. */
export type Check<T> = (value: unknown, sizes: Sizes, path: string) => T;
export type Checked<C> = C extends Check<infer T> ? T : never;

const anything: Check<unknown> = (value) => value;

/** Those values of `check` that also pass a test. */
export const where =
  <T>(check: Check<T>, test: (value: T, sizes: Sizes) => boolean): Check<T> =>
  (value, sizes, path) => {
    if (!test(check(value, sizes, path), sizes)) throw new Error(path);
    return value as T;
  };

const is = <T>(test: (value: unknown) => boolean) => where(anything, test) as Check<T>;

function agrees(length: number, size: Size, sizes: Sizes): boolean {
  if (typeof size !== "string") return length === (size ?? length);
  sizes[size] ??= length;
  return length === sizes[size];
}

export const string = is<string>((value) => typeof value === "string");
export const boolean = is<boolean>((value) => typeof value === "boolean");
export const bytes = is<Uint8Array>((value) => value instanceof Uint8Array);
/** It may be NaN or infinite, as the interval of a single walk is. */
export const number = is<number>((value) => typeof value === "number");
export const finite = where(number, Number.isFinite);
export const count = where(number, (value) => Number.isSafeInteger(value) && value >= 0);
export const positive = where(count, (value) => value > 0);

export const among = <const T>(...options: T[]) => is<T>((value) => options.includes(value as T));
export const length = (size: Size) => where(count, (value, sizes) => agrees(value, size, sizes));
export const position = (letter: string) => where(count, (value, sizes) => value < sizes[letter]);

export const nullable =
  <T>(check: Check<T>): Check<T | null> =>
  (value, sizes, path) =>
    value === null ? value : check(value, sizes, path);

export const optional =
  <T>(check: Check<T>): Check<T | undefined> =>
  (value, sizes, path) =>
    value === undefined ? value : check(value, sizes, path);

const array = is<unknown[]>(Array.isArray);
const map = is<Record<string, unknown>>((value) => value?.constructor === Object);

export function list<T>(item: Check<T>, size: Size = null): Check<T[]> {
  const sized = where(array, (items, sizes) => agrees(items.length, size, sizes));
  return (value, sizes, path) => {
    for (const [i, each] of sized(value, sizes, path).entries()) item(each, sizes, `${path}[${i}]`);
    return value as T[];
  };
}

/** A list that is not empty. */
export const some = <T>(check: Check<T[]>) => where(check, (items) => items.length > 0);

/** A map with at least these keys, which are checked in this order. */
export function fields<F extends Record<string, Check<unknown>>>(checks: F) {
  return (value: unknown, sizes: Sizes, path: string) => {
    const given = map(value, sizes, path);
    for (const key in checks) checks[key](given[key], sizes, `${path}.${key}`);
    return value as { [Key in keyof F]: Checked<F[Key]> };
  };
}

/** A map with any keys. */
export const keyed =
  <T>(item: Check<T>): Check<Record<string, T>> =>
  (value, sizes, path) =>
    fields(alike(item, ...Object.keys(map(value, sizes, path))))(value, sizes, path);

/** Several of the `fields`, all with one check. */
export const alike = <T, Key extends string>(check: Check<T>, ...keys: Key[]) =>
  Object.fromEntries(keys.map((key) => [key, check])) as Record<Key, Check<T>>;

/** Letters that are first used inside it hold only there. */
export const scoped =
  <T>(check: Check<T>): Check<T> =>
  (value, sizes, path) =>
    check(value, { ...sizes }, path);
