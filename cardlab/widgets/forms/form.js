// An exercise's form. It sends a button and a value; a choice is a value with the button "".
const QUIET = ["Hint", "Show the answer", "Just show me", "Stop"];

function make(tag, className, properties = {}) {
  return Object.assign(document.createElement(tag), { className, ...properties });
}

function start({ model, root: form, send }) {
  const choices = make("div", "cl-form-choices");
  const row = make("div", "cl-form-row");
  const buttons = make("div", "cl-form-row");
  const verdict = make("p", "cl-outcome", { role: "status" });
  const progress = make("progress", "", { max: 1, ariaLabel: "Progress" });
  const unit = model.get("unit");
  const input = make("input", "", {
    autocomplete: "off",
    maxLength: 40,
    ariaLabel: unit ? `Your answer, in ${unit}` : "Your answer",
  });

  for (const value of model.get("choices")) {
    const onclick = () => send("press", { button: "", value });
    choices.append(make("button", "", { type: "button", textContent: value, onclick }));
  }
  if (unit !== null) {
    const field = make("label", "cl-form-field");
    field.append(...(unit === "$" ? [unit, input] : [input, unit]));
    row.append(field);
  }
  row.append(buttons, progress);
  form.append(choices, verdict, row);
  if (unit !== null) form.append(verdict);
  form.onsubmit = (event) => event.preventDefault();
  form.onkeydown = (event) => event.key === "Enter" && event.stopPropagation(); // from JupyterLab

  function showButtons() {
    // Buttons are relabelled, not replaced, so that the keyboard keeps its place.
    const labels = model.get("buttons");
    while (buttons.children.length > labels.length) buttons.lastChild.remove();
    labels.forEach((label, index) => {
      const button = buttons.children[index] ?? buttons.appendChild(make("button", ""));
      button.textContent = label;
      button.type = QUIET.includes(label) ? "button" : "submit";
      button.onclick = () => send("press", { button: label, value: input.value });
    });
  }

  function show() {
    showButtons();
    for (const choice of choices.children) {
      choice.ariaPressed = choice.textContent === model.get("chosen");
      choice.disabled = model.get("locked");
    }
    input.disabled = model.get("locked");
    verdict.textContent = model.get("error") || model.get("verdict");
    form.dataset.mood = verdict.dataset.mood = model.get("error") ? "bad" : model.get("mood");
    progress.hidden = model.get("progress") === null;
    progress.value = model.get("progress") ?? 0;
    if (model.get("predicted") !== null) {
      form.dataset.predicted = model.get("predicted");
      dispatchEvent(new Event("cardlab-predicted"));
    }
  }

  return { changed: show };
}

export default mount("form", "cl-form", ["buttons", "verdict", "mood", "chosen", "locked", "predicted", "progress"], start);
