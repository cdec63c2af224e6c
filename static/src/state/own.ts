import type { Codec } from "./fragment";
import type { State } from "./state";
import type { Store } from "./store";

export interface Own<T> {
  /** A field whose text has not changed keeps its value, so it can be compared by identity. */
  get(): T;
  set(changes: Partial<T>): void;
  /** The same as a change to the store, so that it can be made together with others. */
  change(changes: Partial<T>): Partial<State>;
}

/** A page's own state, kept in the store and so in the URL, under keys of the form `page.key`. */
export function ownState<T extends object>(
  store: Store,
  page: string,
  initial: T,
  codecs: { [Key in keyof T]: Codec<T[Key]> },
): Own<T> {
  const keys = Object.keys(initial) as (keyof T & string)[];
  const texts = new Map<keyof T, string | undefined>();
  let values = initial;
  const self: Own<T> = {
    get() {
      for (const key of keys) {
        const text: string | undefined = store.state.own[`${page}.${key}`];
        if (text === texts.get(key)) continue;
        texts.set(key, text);
        values = {
          ...values,
          [key]: text === undefined ? initial[key] : (codecs[key].read(text) ?? initial[key]),
        };
      }
      return values;
    },
    set: (changes) => store.set(self.change(changes)),
    change(changes) {
      const before = store.state.own;
      const own = { ...before };
      for (const key of keys.filter((each) => each in changes)) {
        const value = changes[key];
        if (value === null || value === undefined || value === initial[key]) delete own[`${page}.${key}`];
        else own[`${page}.${key}`] = codecs[key].write(value as NonNullable<T[typeof key]>);
      }
      return JSON.stringify(own) === JSON.stringify(before) ? {} : { own };
    },
  };
  return self;
}
