import type { Column } from "../../data/bundle";
import { loadColumn } from "../../data/records";
import type { Live } from "../records";
import type { Code, Reply, Start } from "./messages";

const unpack = (bytes: Uint8Array<ArrayBuffer>) =>
  new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));

/** The generator in its worker. It is loaded by the first frame that is asked of it, and then kept. */
export class Generator {
  /** The share of its files that have loaded, or null when it is not loading. */
  loading: number | null = null;
  /** When the frame in hand was begun, and how long the one before took, in milliseconds. */
  begun: number | null = null;
  pace: number | null = null;
  /** A failure to start is kept too, or every waiting frame would load the model again. */
  private worker: Promise<Worker> | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly live: Live) {}

  /** Frames are made in turn. One that is no longer `wanted` when its turn comes gives null. */
  render(code: Code, wanted: () => boolean): Promise<ImageData | null> {
    const frame = this.queue.then(async () => {
      if (wanted()) this.worker ??= this.start();
      const worker = await this.worker;
      if (!worker || !wanted()) return null;
      this.begun = performance.now();
      try {
        const { image } = await ask(worker, code);
        this.pace = performance.now() - this.begun;
        return image ?? null;
      } finally {
        this.begun = null;
      }
    });
    this.queue = frame.catch(() => {});
    return frame;
  }

  private async start(): Promise<Worker> {
    const columns = [this.live.worker, this.live.wasm, this.live.model];
    const shards = columns.flatMap((column) => column.shards).length;
    const loaded = () => {
      if (this.loading !== null) this.loading += 1 / shards;
    };
    const load = (column: Column) => loadColumn<Uint8Array<ArrayBuffer>>(column, loaded);
    let worker: Worker | undefined;
    this.loading = 0;
    try {
      const [script, packed, model] = await Promise.all(columns.map(load));
      const [text, wasm] = await Promise.all([unpack(script).text(), unpack(packed).arrayBuffer()]);
      worker = new Worker(URL.createObjectURL(new Blob([text], { type: "text/javascript" })));
      await ask(worker, { wasm, model }, [wasm, model.buffer]);
      return worker;
    } catch (error) {
      worker?.terminate();
      throw error;
    } finally {
      this.loading = null;
    }
  }
}

function ask(worker: Worker, request: Start | Code, transfer: Transferable[] = []): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const fail = (cause: string) =>
      reject(new Error(`The generator could not run in this browser: ${cause}`));
    worker.onmessage = ({ data }: MessageEvent<Reply>) => (data.error ? fail(data.error) : resolve(data));
    worker.onerror = (event) => fail(event.message ?? "its worker did not start.");
    worker.postMessage(request, transfer);
  });
}

const generators = new WeakMap<Live, Generator>();

/** Shared by the pages, so that it loads once. */
export function generatorOf(live: Live): Generator {
  const generator = generators.get(live) ?? new Generator(live);
  generators.set(live, generator);
  return generator;
}
