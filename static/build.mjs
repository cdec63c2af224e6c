// Bundles the viewer into static/dist. With --check, writes nothing and fails if static/dist is out of date.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const BUDGET = 250_000;

/** The licences of the packages that went into a file, as a comment. Packages with the same terms share them. */
function notices(inputs) {
  const terms = new Map();
  const packages = Object.keys(inputs)
    .map((path) => path.match(/node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1])
    .filter(Boolean);
  for (const name of [...new Set(packages)].sort()) {
    const text = readFileSync(join(root, "node_modules", name, "LICENSE"), "utf8").trim();
    const [copyright, ...rest] = text.split(/\r?\n\s*\n/);
    const body = rest.join("\n\n").replaceAll("\r", "");
    terms.set(body, [...(terms.get(body) ?? []), `${name}: ${copyright}`]);
  }
  const blocks = [...terms].map(([body, holders]) => `${holders.join("\n")}\n\n${body}`);
  return `/*! This file includes the following third-party work.\n\n${blocks.join("\n\n")}\n*/\n`;
}

async function bundle(entry, name) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    outfile: `static/dist/${name}`,
    bundle: true,
    minify: true,
    // Browsers refuse module files under file://.
    format: "iife",
    target: ["chrome114", "firefox125", "safari17"],
    loader: { ".woff2": "dataurl" },
    metafile: true,
    write: false,
  });
  return { path: outputFiles[0].path, text: outputFiles[0].text + notices(metafile.inputs) };
}

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

const first = [
  await bundle("static/src/main.ts", "viewer.js"),
  await bundle("static/styles/viewer.css", "viewer.css"),
];
// A folder with a main.ts of its own is a part, which is loaded only when one of its pages is opened.
const parts = readdirSync(join(root, "static/src")).filter((name) =>
  existsSync(join(root, "static/src", name, "main.ts")),
);
const later = await Promise.all(parts.map((name) => bundle(`static/src/${name}/main.ts`, `${name}.js`)));
later.push(await bundle("static/styles/paper.css", "paper.css"));
for (const { path, text } of [...first, ...later]) {
  if (!process.argv.includes("--check")) {
    mkdirSync(join(path, ".."), { recursive: true });
    writeFileSync(path, text);
  } else if (!existsSync(path) || readFileSync(path, "utf8").replaceAll("\r\n", "\n") !== text) {
    fail(`${path} is out of date: run \`npm run build\` and commit the result.`);
  }
}
const size = first.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
console.log(`A first view takes ${size} of its ${BUDGET} bytes.`);
if (size > BUDGET) fail("The viewer is over its budget.");
