// Applies the reader's choice of light or dark before the first paint. With no choice, the page follows the system.
(() => {
  const root = document.documentElement;
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const system = () => (dark.matches ? "dark" : "light");
  const shown = () => root.dataset.theme || system();

  // A browser may refuse storage, and a choice then lasts for one page.
  const stored = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };
  root.dataset.theme = stored((storage) => storage.getItem("theme")) ?? "";

  addEventListener("DOMContentLoaded", () => {
    const toggle = document.getElementById("theme");
    const tell = () => toggle.setAttribute("aria-pressed", shown() === "dark");
    toggle.hidden = false;
    toggle.addEventListener("click", () => {
      const other = shown() === "dark" ? "light" : "dark";
      root.dataset.theme = other === system() ? "" : other;
      stored((storage) => storage.setItem("theme", root.dataset.theme));
      tell();
    });
    dark.addEventListener("change", tell);
    tell();
  });
})();
