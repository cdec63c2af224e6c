// Added to every page by `walkatlas serve`. It reloads the page after a rebuild, and shows a mistake over it.
// It asks through script elements, because the pages' security policy allows no other request.
(() => {
  const shown = document.currentScript.dataset.build;
  const banner = document.createElement("pre");
  banner.setAttribute("role", "alert");
  banner.style.cssText = `position: fixed; inset: auto 0 0; z-index: 9999; max-height: 50vh; overflow: auto; margin: 0;
    padding: 1rem 1.5rem; background: #7a1420; color: white; font: 14px/1.5 monospace; white-space: pre-wrap`;

  window.walkatlasServed = (build, message) => {
    if (build !== shown) return location.reload();
    if (banner.textContent === message) return;
    banner.textContent = message;
    if (message) document.body.append(banner);
    else banner.remove();
  };

  const ask = () => {
    const script = document.createElement("script");
    const again = (delay) => () => {
      script.remove();
      setTimeout(ask, delay);
    };
    Object.assign(script, { src: `serve/state.js?${Date.now()}`, onload: again(150), onerror: again(2000) });
    document.head.append(script);
  };
  ask();
})();
