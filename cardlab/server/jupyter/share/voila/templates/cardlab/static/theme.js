// Light or dark: the system's choice until the reader makes one. Runs before the first paint.
(() => {
  const KEY = "cardlab-theme";
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = null;
  try {
    chosen = localStorage.getItem(KEY);
  } catch {
    // Storage is switched off, so a choice lasts for this page only.
  }
  const isDark = () => (chosen ? chosen === "dark" : system.matches);

  function show() {
    const dark = isDark();
    document.body.dataset.jpThemeLight = String(!dark);
    document.documentElement.style.colorScheme = dark ? "dark" : "light";
    document.getElementById("dark-theme").media = dark ? "all" : "not all";
    document.querySelector(".site-theme")?.setAttribute("aria-pressed", String(dark));
  }

  show();
  system.addEventListener("change", show);
  addEventListener("DOMContentLoaded", show);
  addEventListener("click", (event) => {
    if (!event.target.closest?.(".site-theme")) return;
    chosen = isDark() ? "light" : "dark";
    show();
    localStorage.setItem(KEY, chosen);
  });
})();
