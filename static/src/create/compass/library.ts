// Naming and saving the direction, and the reader's saved directions, with their files.

import { button, link } from "../../ui/controls";
import { type Child, el, fill } from "../../ui/dom";
import { fileName, download as saveFile } from "../../ui/download";
import { recipeOf } from "../recipe";
import { levelNameOf } from "../records";
import { forget, fromText, LONGEST_NAME, listSaved, type Saved, save, toText } from "../saved";
import type { Bearing } from "./bearing";
import type { Compass, Section } from "./compass";
import { UNOPENED } from "./state";

/** Several times the largest direction, so that a film chosen by mistake is not read. */
const MOST_BYTES = 4_000_000;
const NO_STORAGE = "This browser's storage is full or switched off, so the direction was not kept.";

export function library({ pool, own, signal }: Compass): Section & { naming: HTMLElement } {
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
  const named = (): Saved | null =>
    bearing && { ...bearing.stored, name: name.value.trim() || "Unnamed direction" };

  /** Beside the button that was pressed, which may be a screen away from the list. */
  function say(text: string, problem = false, after: Child = null) {
    (naming.contains(document.activeElement) ? naming.closest("header") : heading)?.after(message);
    fill(message, text, after);
    message.classList.toggle("problem", problem);
  }

  function download(saved: Saved | null) {
    if (!saved) return;
    const path = fileName(saved.name, "json");
    saveFile(new Blob([toText(pool, saved)], { type: "application/json" }), path);
    const keys = { name: saved.name, method: "file", path };
    const lines = Object.entries(keys).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
    const advice = "To have it analysed, the site's author puts the file beside walkatlas.toml and adds:";
    say(advice, false, el("code", {}, ["[[directions]]", ...lines].join("\n")));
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

  /** It may be kept under a numbered name, which is then its name for a file too. */
  function keepNamed() {
    const kept = keep(named());
    if (!kept) return;
    name.value = kept;
    own.set({ name: kept });
  }

  /** The link then holds the direction itself, with its sorting if that is known. */
  function open(saved: Saved) {
    const recipe = recipeOf(pool, saved);
    const level = levelNameOf(pool, saved.space);
    if (recipe) {
      const made =
        "sorting" in recipe ? { sorted: recipe.sorting, calibrated: recipe.sorting } : { vector: recipe };
      return own.set({ ...UNOPENED, ...made, level, name: saved.name });
    }
    // A link may have named it before it was imported, so the name alone would be no change.
    own.set(UNOPENED);
    own.set({ saved: saved.name, level });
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
      const undo = link("Undo", () => {
        keep(saved);
        importer.focus({ preventScroll: true });
      });
      say(`Deleted “${saved.name}”. `, false, undo);
      if (own.get().saved === saved.name) own.set({ saved: null });
      showList();
      undo.focus({ preventScroll: true });
    };
    return el(
      "li",
      { "aria-current": saved.name === opened && "true" },
      el("b", {}, saved.name),
      el("span.aside", {}, `${levelNameOf(pool, saved.space)} level`),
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
  name.addEventListener("keydown", ({ key }) => key === "Enter" && keepNamed());
  addEventListener("storage", showList, { signal });
  const naming = el(
    "p.naming",
    {},
    name,
    button("Save", keepNamed),
    button("Export", () => download(named())),
  );
  const importer = button("Import", () => chooser.click());
  const heading = el(
    "header",
    {},
    el("h3", {}, "Saved directions"),
    el("span.aside", {}, "They stay in this browser, unless you send a file or a link to one."),
    importer,
  );
  showList();
  return {
    element: el("section.library", {}, heading, message, list, chooser),
    naming,
    show(scene) {
      bearing = scene.bearing;
      const { saved } = scene.state;
      if ((scene.state.name ?? saved) === opened) return;
      opened = scene.state.name ?? saved;
      if (opened || !bearing) name.value = bearing ? (opened ?? "") : "";
      if (saved && !listSaved(pool).some((each) => each.name === saved))
        say(`This browser has no saved direction called “${saved}”.`);
      showList();
    },
  };
}
