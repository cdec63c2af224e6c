// Runs the generator off the page's thread. static/runtime.mjs bundles this with ONNX Runtime.
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import type { Code, Reply, Start } from "./messages";

let session: InferenceSession;

async function start({ wasm, model }: Start): Promise<Reply> {
  env.wasm.wasmBinary = wasm;
  // More threads need headers that neither file:// nor GitHub Pages can send.
  env.wasm.numThreads = 1;
  env.logLevel = "fatal";
  session = await InferenceSession.create(model, { logSeverityLevel: 4 });
  return {};
}

/** An image [1, C, H, W] in [-1, 1], rounded as the builder rounds it. */
function toPixels({ data, dims }: Tensor): ImageData {
  const [, channels, height, width] = dims;
  const image = new ImageData(width, height);
  const area = width * height;
  image.data.fill(255);
  for (let colour = 0; colour < 3; colour++) {
    const plane = (data as Float32Array).subarray((colour % channels) * area);
    for (let i = 0; i < area; i++) image.data[4 * i + colour] = Math.floor(plane[i] * 127.5 + 128);
  }
  return image;
}

async function render({ values, label }: Code): Promise<Reply> {
  const feeds: Record<string, Tensor> = { code: new Tensor(values, [1, values.length]) };
  if (session.inputNames.includes("label")) feeds.label = new Tensor(BigInt64Array.of(BigInt(label)), [1]);
  return { image: toPixels((await session.run(feeds)).image) };
}

self.onmessage = async ({ data }: MessageEvent<Start | Code>) => {
  try {
    const reply = await ("model" in data ? start(data) : render(data));
    self.postMessage(reply, { transfer: reply.image ? [reply.image.data.buffer] : [] });
  } catch (error) {
    self.postMessage({ error: error instanceof Error ? error.message : String(error) } satisfies Reply);
  }
};
