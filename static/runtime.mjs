// Packs the live generator's worker and ONNX Runtime's WebAssembly into static/runtime.
// With --check, writes nothing and fails if static/runtime is out of date.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { bundle, root, update } from "./output.mjs";

const worker = await bundle({
  entryPoints: ["static/src/create/live/worker.ts"],
  // The runtime derives addresses from its own, and uses none once it is handed its WebAssembly.
  define: { "import.meta.url": '"unused:/onnxruntime.js"' },
});

const files = {
  "worker.js.gz": Buffer.from(worker.text),
  "onnxruntime.wasm.gz": readFileSync(
    join(root, "node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm"),
  ),
};
for (const [name, content] of Object.entries(files)) {
  // Compared unpacked, because versions of zlib compress differently.
  update(
    `static/runtime/${name}`,
    (old) => gunzipSync(old).equals(content),
    () => gzipSync(content, { level: 9 }),
  );
}
