declare global {
  interface Window {
    /** Set when the whole site is one page, which then holds every file. */
    walkatlasAddress?: (path: string) => string;
  }
}

/** Where the browser finds a file or page of the site. */
export const address = (path: string) => window.walkatlasAddress?.(path) ?? path;

/** What the page's head says under `walkatlas-NAME`. */
export const setting = (name: string) =>
  document.querySelector<HTMLMetaElement>(`meta[name="walkatlas-${name}"]`)?.content;
