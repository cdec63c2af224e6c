// Naming and saving the direction, and the reader's saved directions, with their files.

import { button } from "../../ui/controls";
import { el, fill, setText } from "../../ui/dom";
import { fileName, download as saveFile } from "../../ui/download";
import { forget, fromText, LONGEST_NAME, listSaved, type Saved, save, toText } from "../saved";
import type { Bearing } from "./bearing";
import type { Compass, Section } from "./compass";

/** Several times the largest direction, so that a film chosen by mistake is not read. */
const MOST_BYTES = 4_000_000;
const NO_STORAGE = "This browser's storage is full or switched off, so the direction was not kept.";

export function library({ pool, own, signal }: Compass): Section {
  let bearing: Bearing | null = null;
  let opened: string | null = null;
  const name = el("input", {
    type: "text",
    maxlength: LONGEST_NAME,
    placeholder: "Name it",
    "aria-label": "Name",
  });
  const message = el("p.message", { role: "status" });
  const list = el("ul.saved");
  const levelOf = ({ space }: Saved) => (space === pool.levels.scene.space ? "scene" : "detail");
  const named = (): Saved | null =>
    bearing && { ...bearing.stored, name: name.value.trim() || "Unnamed direction" };

  function say(text: string, problem = false, entry = "") {
    fill(message, text, entry && el("code", {}, entry));
    message.classList.toggle("problem", problem);
  }

  function download(saved: Saved | null) {
    if (!saved) return;
    const path = fileName(saved.name, "json");
    saveFile(new Blob([toText(pool, saved)], { type: "application/json" }), path);
    const keys = { name: saved.name, method: "file", path };
    const lines = Object.entries(keys).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
    const advice = "To have it analysed, the site's author puts the file beside walkatlas.toml and adds:";
    say(advice, false, ["[[directions]]", ...lines].join("\n"));
  }

  function keep(saved: Saved | null): string | null {
    try {
      const kept = saved && save(pool, saved);
      say(kept ? `Saved “${kept}” in this browser.` : "");
      return kept;
    } catch {
      say(NO_STORAGE, true);
      return null;
    } finally {
      showList();
    }
  }

  function open(saved: Saved) {
    // A link may have named it before it was imported, so the name alone would be no change.
    own.set({ saved: null });
    own.set({ saved: saved.name, level: levelOf(saved) });
  }

  async function take(file: File) {
    try {
      if (file.size > MOST_BYTES) throw new Error(`is over ${MOST_BYTES / 1e6} MB, which no direction is.`);
      const saved = fromText(pool, await file.text().catch(() => ""));
      const kept = keep(saved);
      if (kept) open({ ...saved, name: kept });
    } catch (error) {
      say(`${file.name} ${(error as Error).message}`, true);
    }
  }

  function row(saved: Saved) {
    const remove = () => {
      forget(pool, saved.name);
      say(`Deleted “${saved.name}”.`);
      if (opened === saved.name) own.set({ saved: null });
      showList();
    };
    return el(
      "li",
      { "aria-current": saved.name === opened && "true" },
      el("b", {}, saved.name),
      el("span.aside", {}, `${levelOf(saved)} level`),
      button("Open", () => open(saved), `Open ${saved.name}`),
      button("Export", () => download(saved), `Export ${saved.name}`),
      button("Delete", remove, `Delete ${saved.name}`),
    );
  }

  const showList = () => fill(list, ...listSaved(pool).map(row));

  const chooser = el("input", { type: "file", accept: ".json,application/json", hidden: true });
  chooser.addEventListener("change", () => {
    const [file] = chooser.files ?? [];
    // Otherwise choosing the same file again would do nothing.
    chooser.value = "";
    if (file) take(file);
  });
  name.addEventListener("keydown", ({ key }) => key === "Enter" && keep(named()));
  addEventListener("storage", showList, { signal });
  const naming = el(
    "p.naming",
    {},
    name,
    button("Save", () => keep(named())),
    button("Export", () => download(named())),
  );
  const heading = el(
    "header",
    {},
    el("h3", {}, "Your directions"),
    el(
      "span.aside",
      {},
      "They stay in this browser. Nothing is published unless the site's author adds your file.",
    ),
    button("Import", () => chooser.click()),
  );
  showList();
  return {
    element: el("section.library", {}, heading, naming, message, list, chooser),
    show(scene) {
      bearing = scene.bearing;
      naming.hidden = !bearing;
      if (scene.state.saved === opened) return;
      opened = scene.state.saved;
      name.value = bearing ? (opened ?? "") : "";
      const absent = opened && !listSaved(pool).some((saved) => saved.name === opened);
      if (absent) setText(message, `This browser has no saved direction called “${opened}”.`);
      showList();
    },
  };
}
