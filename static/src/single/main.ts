// Opens a site that was packed into one page. The query names which of its pages is shown.
// In a notebook the page is a blob, which takes no query: its frame has the name, and the frame's holder follows links.

import { fromBase64 } from "../data/base64";

const TYPES: Record<string, string> = { js: "text/javascript", css: "text/css", svg: "image/svg+xml" };

const packed = new Map(
  [...document.querySelectorAll<HTMLElement>("[data-file]")].map((each) => [each.dataset.file, each]),
);
const unpacked = new Map<string, string>();
const bytesOf = (path: string) => fromBase64(packed.get(path)?.textContent ?? "");
const isPage = (path: string) => /^[^/]+\.html$/.test(path) && packed.has(path);

const inNotebook = location.protocol === "blob:";
const TO_PAGE = inNotebook ? "about:blank?" : "?";

function address(link: string): string {
  const [path] = link.split("#");
  if (isPage(path)) return TO_PAGE + link;
  if (!packed.has(path)) return link;
  const type = TYPES[path.split(".").pop() ?? ""];
  const url = unpacked.get(path) ?? URL.createObjectURL(new Blob([bytesOf(path)], { type }));
  unpacked.set(path, url);
  return url;
}

if (inNotebook) {
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
    if (event.defaultPrevented || !link || !link.startsWith(TO_PAGE)) return;
    event.preventDefault();
    parent.postMessage(link.slice(TO_PAGE.length), "*");
  });
}

const wanted = inNotebook ? window.name : location.search.slice(1);
const text = new TextDecoder().decode(bytesOf(isPage(wanted) ? wanted : "index.html"));
const page = new DOMParser().parseFromString(text, "text/html");
// This file's own policy takes the place of the page's, which knows only files.
for (const element of page.querySelectorAll("noscript, meta[http-equiv], meta[name=walkatlas-url]"))
  element.remove();
for (const name of ["src", "href"]) {
  for (const element of page.querySelectorAll(`[${name}]`)) {
    const path = element.getAttribute(name) ?? "";
    if (element.matches('a[href^="files/"]')) element.setAttribute("download", path.slice("files/".length));
    element.setAttribute(name, address(path));
  }
}

// Scripts from a parsed page never run, and these must wait for the styles that they measure.
const sources = [...page.scripts].map((script) => script.getAttribute("src") ?? "");
const styled = [...page.querySelectorAll("link[rel=stylesheet]")].map(
  (link) => new Promise((resolve) => link.addEventListener("load", resolve)),
);
window.walkatlasAddress = address;
document.head.replaceChildren(...page.head.children);
Promise.all(styled).then(() => {
  document.body.replaceWith(page.body);
  for (const src of sources) document.head.append(Object.assign(document.createElement("script"), { src }));
});
