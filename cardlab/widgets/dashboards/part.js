// Each part of the dashboard is drawn from its traits by one function, `draw(part)`.

const mountPart = (traits, draw, drawn) => mount("div", "cl cl-dash", traits, ({ model, root, send }) => {
  const part = { root, send };
  part.paint = () => {
    for (const name of ["error", ...traits]) part[name] = model.get(name);
    patch(root, draw(part).flat().filter(Boolean));
    drawn(part);
  };
  let width = 0;
  const resized = new ResizeObserver(() => width !== (width = root.clientWidth) && requestAnimationFrame(part.paint));
  resized.observe(root);
  return { changed: part.paint, stop: () => (resized.disconnect(), part.stop?.()) };
});

const count = (number) => number.toLocaleString("en");
const letterOf = (letter) => h("span.letter", { "data-letter": letter }, letter);
const labelled = (label, input) => h("label.field", { key: label }, h("span", {}, label), input);
const trouble = (text) => text && h("p.error", { role: "alert" }, text);

function bringUp(element) {
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  element.scrollIntoView({ block: "start", behavior: still ? "auto" : "smooth" });
}
