import { changes } from "../memo";
import type { Context, Ignore } from "./context";
import { type Codec, readPart } from "./fragment";
import type { State } from "./state";

export interface Own<T> {
  /** A field whose text has not changed keeps its value, so it can be compared by identity. */
  get(): T;
  set(edits: Partial<T>): void;
  /** The same as a change to the store, so that it can be made together with others. */
  change(edits: Partial<T>): Partial<State>;
}

/** A page's own state, kept in the store and so in the URL, under keys of the form `page.key`. */
export function ownState<T extends object>(
  { store, ignore }: Context,
  page: string,
  initial: T,
  codecs: { [Key in keyof T]: Codec<T[Key]> },
): Own<T> {
  const keys = Object.keys(initial) as (keyof T & string)[];
  const texts = new Map<keyof T, string | undefined>();
  const changed = changes();
  /** Text is read once, but the next link may repeat it, and must be answered too. */
  const unusable = new Set<string>();
  const report: Ignore = (key, text) => {
    unusable.add(`${key}=${text}`);
    ignore(key, text);
  };
  let values = initial;
  const self: Own<T> = {
    get() {
      if (!changed(store.state.own)) return values;
      for (const [key, text] of Object.entries(store.state.own)) {
        if (
          unusable.has(`${key}=${text}`) ||
          (key.startsWith(`${page}.`) && !keys.some((each) => key === `${page}.${each}`))
        )
          ignore(key, text);
      }
      for (const key of keys) {
        const text: string | undefined = store.state.own[`${page}.${key}`];
        if (text === texts.get(key)) continue;
        texts.set(key, text);
        values = {
          ...values,
          [key]:
            text === undefined
              ? initial[key]
              : (readPart(codecs[key], `${page}.${key}`, text, report) ?? initial[key]),
        };
      }
      return values;
    },
    set: (edits) => store.set(self.change(edits)),
    change(edits) {
      const before = store.state.own;
      const own = { ...before };
      for (const key of keys.filter((each) => each in edits)) {
        const value = edits[key];
        if (value === null || value === undefined || value === initial[key]) delete own[`${page}.${key}`];
        else own[`${page}.${key}`] = codecs[key].write(value as NonNullable<T[typeof key]>);
      }
      return JSON.stringify(own) === JSON.stringify(before) ? {} : { own };
    },
  };
  return self;
}
