export type Child = Node | string | null | undefined | false;
export type Attributes = Record<
  string,
  string | number | boolean | null | undefined | ((event: never) => void)
>;

const present = (children: Child[]) => children.filter((child): child is Node | string => Boolean(child));

/**
 * Makes an element from a tag with optional classes, as in "p.note". A function among the attributes listens
 * to the event of that name. Strings become text nodes, so a study's text is never read as markup.
 */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  selector: Tag | `${Tag}.${string}`,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag as Tag);
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value as EventListener);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0 || (name === "alt" && value === ""))
      element.setAttribute(name, String(value));
  }
  element.append(...present(children));
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...present(children));
}

/** Sets text only when it differs, which spares a layout on most frames of a drag. */
export function setText(element: Element, text: string): void {
  const node = element.firstChild;
  if (element.textContent === text) return;
  // Changing a text node is cheaper than replacing it, which has styles matched again.
  if (text && node instanceof Text && !node.nextSibling) node.data = text;
  else element.textContent = text;
}

export function setVariables(element: HTMLElement, variables: Record<string, string | number>): void {
  for (const [name, value] of Object.entries(variables))
    element.style.setProperty(`--${name}`, String(value));
}

export interface Size {
  width: number;
  height: number;
}

/** Follows an element's size, so that drawing never forces a layout. The object is new after each change. */
export function sizeOf(element: Element, changed: () => void, signal: AbortSignal): () => Size {
  const measure = () => ({ width: element.clientWidth, height: element.clientHeight });
  let size: Size | undefined;
  const observer = new ResizeObserver(() => {
    const now = measure();
    if (!size || (now.width === size.width && now.height === size.height)) return;
    size = now;
    changed();
  });
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
  return () => {
    size ??= measure();
    return size;
  };
}

export function failure(error: unknown): HTMLElement {
  return el(
    "div.failure",
    { role: "alert" },
    el("h2", {}, "This part of the site could not be loaded"),
    el("p", {}, error instanceof Error ? error.message : String(error)),
  );
}

/** Marks `host` as busy until `work` is done, and says there why if it fails. */
export async function whileLoading(host: HTMLElement, work: void | Promise<void>): Promise<void> {
  host.ariaBusy = "true";
  try {
    await work;
  } catch (error) {
    fill(host, failure(error));
  }
  host.ariaBusy = "false";
}
