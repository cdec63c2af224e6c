const READ = "walkatlas-guide-read";

/** Points the guide out until it has been opened once. It never opens by itself, over what a link was to show. */
export function offerGuide(): void {
  const opener = document.querySelector(".guide-opener");
  try {
    opener?.toggleAttribute("data-unread", !localStorage.getItem(READ));
  } catch {
    return; // The reader has turned storage off.
  }
  opener?.addEventListener("click", () => {
    opener.removeAttribute("data-unread");
    try {
      localStorage.setItem(READ, "1");
    } catch {
      // Storage is full, so the guide will be pointed out again.
    }
  });
}
