// An exercise's form. It sends a button and a value; a choice is a value with the button "".
const QUIET = ["Hint", "Show the answer", "Just show me", "Stop", "Bring work in", "Start it afresh", "Delete my work", "Cancel", "Another like this", "Next question"];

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
    maxLength: 120,
  });
  const [before, after] = [make("span", ""), make("span", "")];
  const reading = make("span", "cl-form-reading", { ariaLive: "polite" });
  let typing;
  input.oninput = () => {
    showField();
    clearTimeout(typing);
    typing = setTimeout(() => send("typed", { value: input.value }), 250);
  };

  if (unit !== null) {
    const field = make("label", "cl-form-field");
    field.append(before, input, after);
    row.append(field);
  }
  row.append(buttons, progress);
  form.append(choices, verdict, row);
  if (unit !== null) form.append(reading, verdict, choices); // its choices are readings of what was typed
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
      button.onclick = (event) => {
        clearTimeout(typing); // a late reading would wipe out the reply
        once(() => send("press", { button: label, value: input.value }))(event);
      };
    });
  }

  function showField() {
    const [unit, [typed, words]] = [model.get("unit"), model.get("reading")];
    [before.textContent, after.textContent] = unit === "$" ? [unit, ""] : ["", unit];
    input.ariaLabel = unit ? `Your answer, in ${unit}` : "Your answer";
    input.style.width = `max(7.5em, ${input.value.length + 4}ch)`;
    reading.textContent = typed === input.value && !model.get("locked") ? words : "";
  }

  let chosen = "";
  let asked = model.get("asked");
  function show() {
    showButtons();
    patch(choices, model.get("choices").map((value) => h("button", {
      type: "button",
      key: value,
      "aria-pressed": String(value === model.get("chosen")),
      disabled: model.get("locked"),
      onclick: () => send("press", { button: "", value }),
    }, value)));
    if (asked !== (asked = model.get("asked"))) input.value = "";
    if (chosen !== (chosen = model.get("chosen")) && chosen) input.value = chosen;
    showField();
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

  return { changed: show, stop: () => clearTimeout(typing) };
}

export default mount("form", "cl-form", ["choices", "buttons", "verdict", "mood", "chosen", "locked", "predicted", "progress", "unit", "reading", "asked"], start);
