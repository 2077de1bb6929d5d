// What to ask of a setting: its games, a sweep, each card, or a design report.

/** @param {Json} part */
// biome-ignore lint/correctness/noUnusedVariables: setup.js calls it
function methodPicker(part) {
  /** @type {{ methods: [string, string][], method: string }} */
  const { methods, method } = part.shown.study;
  const buttons = methods.map(([name, title]) =>
    button(title, () => name === method || send(part, "method", { name }), {
      "aria-pressed": String(name === method),
    }),
  );
  return h(".methods", { role: "group", "aria-label": "What to ask" }, buttons);
}

/** @param {Json} part */
// biome-ignore lint/correctness/noUnusedVariables: setup.js calls it
function studyBox(part) {
  const { methods, method, about, axes, over, span } = part.shown.study;
  const ends = ["From", "To", "Step"].map((label, place) => {
    const props = { type: "number", step: "any", name: "run-span", value: span?.[place] };
    const key = `${part.edition} ${over}`;
    return labelled(label, h("input.input", { ...props, key, onchange: () => sendSizes(part) }));
  });
  const axis = select(axes, over, (name) => send(part, "over", { name }));
  return h(
    ".tile.study",
    {},
    h("h2", {}, Object.fromEntries(methods)[method]),
    h("p", {}, about),
    method === "sweep" && [labelled("What to vary", axis), span && h(".span", {}, ends)],
  );
}
