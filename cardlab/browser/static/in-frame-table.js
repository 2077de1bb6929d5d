// Runs in a sandbox. A reader's code shares its Python with this table, so its frames are not trusted.

/** @param {MessagePort} port @param {{ style: string }} given @param {Json} table */
export function begin(port, { style }, { remoteModel, showTable }) {
  document.head.append(Object.assign(document.createElement("style"), { textContent: style }));
  const el = /** @type {HTMLElement} */ (document.getElementById("table"));
  const model = remoteModel({ local: true }, (/** @type {object} */ message) =>
    port.postMessage({ message }),
  );
  let isShown = false;
  port.onmessage = ({ data: { parts, light } }) => {
    if (light) {
      document.body.dataset.jpThemeLight = light;
      document.documentElement.style.colorScheme = light === "true" ? "light" : "dark";
    }
    if (parts) model.take(parts);
    if (parts && !isShown) showTable(model);
    isShown ||= Boolean(parts);
  };
  // A frame that is out of sight is not laid out, and so hears of no change of size.
  const measure = () => port.postMessage({ height: el.offsetHeight });
  new ResizeObserver(measure).observe(el);
  new MutationObserver(measure).observe(el, { childList: true, subtree: true });
}
