// Packs the live generator's worker and ONNX Runtime's WebAssembly into static/runtime.
// With --check, writes nothing and fails if static/runtime is out of date.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));

const { outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: ["static/src/create/live/worker.ts"],
  bundle: true,
  minify: true,
  // One classic script, since under file:// a worker can import no other file.
  format: "iife",
  // The runtime derives addresses from its own, and uses none once it is handed its WebAssembly.
  define: { "import.meta.url": '"unused:/onnxruntime.js"' },
  target: ["chrome114", "firefox125", "safari17"],
  write: false,
});

const files = {
  "worker.js.gz": Buffer.from(outputFiles[0].contents),
  "onnxruntime.wasm.gz": readFileSync(
    join(root, "node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm"),
  ),
};
for (const [name, content] of Object.entries(files)) {
  const path = join(root, "static/runtime", name);
  // Compared unpacked, because versions of zlib compress differently.
  if (existsSync(path) && gunzipSync(readFileSync(path)).equals(content)) continue;
  if (process.argv.includes("--check")) {
    console.error(`${path} is out of date: run \`npm run build\` and commit the result.`);
    process.exitCode = 1;
  } else {
    writeFileSync(path, gzipSync(content, { level: 9 }));
  }
}
