// What passes between the page and the worker. Each request has one reply, in order.

export interface Start {
  wasm: ArrayBuffer;
  model: Uint8Array;
}

/** A mixed code, as docs/formats.md describes it, and its class. */
export interface Code {
  values: Float32Array;
  label: number;
}

export type Reply = { image?: ImageData; error?: string };
