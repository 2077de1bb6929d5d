// Controls for a game's options, from settings.py. `draft` collects what the person sets:
// { options: {name: value}, file: {name, bytes} }.

function optionFields(controls, draft, { changed, saveFile, mostBytes, kept }) {
  return controls.map((control) => {
    const value = control.name in draft.options ? draft.options[control.name] : control.value;
    const set = (next) => {
      draft.options[control.name] = next;
      changed();
    };
    if (control.kind === "file") return fileField(control, value, draft, set, saveFile, mostBytes, kept?.[control.name] ?? []);
    const input = control.kind === "choice" ? choiceInput(control, value, set) : numberInput(control, value, set);
    const blank = control.none && control.kind !== "choice" && h("span.soft", {}, ` (empty: ${control.none})`);
    return h("label.field", { key: control.name }, h("span", {}, control.label, blank), input);
  });
}

function select(choices, value, set, props = {}) {
  const place = choices.findIndex(([choice]) => JSON.stringify(choice) === JSON.stringify(value));
  const options = choices.map(([, label], index) => h("option", { value: index }, String(label)));
  return h("select.input", { value: place, onchange: (event) => set(choices[event.target.value][0]), ...props }, options);
}

function choiceInput(control, value, set) {
  const choices = control.choices.map((choice) => [choice, choice]);
  if (control.none) choices.push([null, control.none]);
  if (!choices.some(([choice]) => choice === control.value)) choices.push([control.value, control.value]);
  return select(choices, value, set, { name: control.name });
}

function numberInput(control, value, set) {
  return h("input.input", {
    type: "number",
    name: control.name,
    min: control.low,
    max: control.high,
    step: control.kind === "whole" ? 1 : "any",
    required: !control.none,
    value: control.value ?? "",
    oninput: (event) => set(event.target.value === "" ? null : Number(event.target.value)),
  });
}

// One byte past the limit is enough for Python to refuse the file in its own words.
const readUpTo = (file, mostBytes) => file.slice(0, mostBytes + 1).arrayBuffer();

function filePicker(label, accept, take) {
  const onchange = (event) => {
    const [file] = event.target.files;
    if (file) take(file).finally(() => (event.target.value = ""));
  };
  return [
    button(label, (event) => event.currentTarget.nextSibling.click()),
    h("input", { type: "file", accept, hidden: true, "aria-label": label, onchange }),
  ];
}

function fileField(control, value, draft, set, saveFile, mostBytes, kept) {
  const chosen = kept.find(([key]) => key === value);
  const custom = chosen || value === "upload" || (control.custom && value !== "default");
  const take = async (file) => {
    draft.file = { name: file.name, bytes: await readUpTo(file, mostBytes) };
    set("upload");
  };
  const now = chosen ? chosen[1] : value === "upload" ? draft.file.name : custom ? "your own" : "the one that comes with the game";
  return h(".field.wide", { key: control.name },
    h("span", {}, `${control.label}: `, h("b", {}, now)),
    h(".line", {},
      !value && button("Download it", () => saveFile(control.name)),
      filePicker("Upload your own", ".csv,.tsv,.txt,.xlsx,.xls,.ods", take),
      kept.length > 0 && select([["", "One that you kept…"], ...kept], chosen?.[0] ?? "", (key) => key && set(key), { "aria-label": "Your decks" }),
      custom && button("Use ours", () => set("default"))));
}
