// Each part of the dashboard is drawn from its traits by one function, `draw(part)`.

function mount(traits, draw, drawn = () => {}) {
  return ({ model, el }) => {
    const root = Object.assign(document.createElement("div"), { className: "cl cl-dash" });
    root.dataset.lmSuppressShortcuts = "true"; // JupyterLab would take our keys for its own
    el.append(root);
    const part = { root, send: (type, message = {}, buffers = []) => model.send({ type, ...message }, undefined, buffers) };
    part.paint = () => {
      for (const name of ["error", ...traits]) part[name] = model.get(name);
      patch(root, draw(part).flat().filter(Boolean));
      drawn(part);
    };
    const events = ["error", ...traits].map((name) => `change:${name}`);
    const file = (content, buffers) => download(content.name, buffers[0]);
    events.forEach((event) => model.on(event, part.paint));
    model.on("msg:custom", file);
    let width = 0;
    const resized = new ResizeObserver(() => width !== (width = root.clientWidth) && requestAnimationFrame(part.paint));
    resized.observe(root);
    part.paint();
    return () => {
      events.forEach((event) => model.off(event, part.paint));
      model.off("msg:custom", file);
      resized.disconnect();
    };
  };
}

const count = (number) => number.toLocaleString("en");
const letterOf = (letter) => h("span.letter", { "data-letter": letter }, letter);
const trouble = (text) => text && h("p.error", { role: "alert" }, text);

function bringUp(element) {
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  element.scrollIntoView({ block: "start", behavior: still ? "auto" : "smooth" });
}
