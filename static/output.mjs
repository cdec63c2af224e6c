// What build.mjs and runtime.mjs share.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** One entry point as one minified file's text, with the files that went into it. */
export async function bundle(options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    bundle: true,
    minify: true,
    // Browsers refuse module files under file://, in a page and in a worker.
    format: "iife",
    target: ["chrome114", "firefox125", "safari17"],
    metafile: true,
    write: false,
    ...options,
  });
  return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

export function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

/** Writes a committed file unless it `isCurrent`. With --check, it fails instead of writing. */
export function update(name, isCurrent, content) {
  const path = join(root, name);
  if (existsSync(path) && isCurrent(readFileSync(path))) return;
  if (process.argv.includes("--check"))
    fail(`${name} is out of date: run \`npm run build\` and commit the result.`);
  else writeFileSync(path, content());
}
