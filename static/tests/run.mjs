// Runs every NAME.test.ts in this folder with node:test. Node 20 reads no TypeScript, so each is bundled first.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { bundle, root } from "../output.mjs";

const names = readdirSync(join(root, "static/tests")).filter((name) => name.endsWith(".test.ts"));
const options = { format: "esm", minify: false, external: ["node:*"] };
for (const name of names) {
  const { text } = await bundle({ entryPoints: [`static/tests/${name}`], ...options });
  // Without a name, every line of a stack trace would hold the whole bundle.
  await import(`data:text/javascript,${encodeURIComponent(`${text}//# sourceURL=${name}`)}`);
}
