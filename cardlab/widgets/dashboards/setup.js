// The controls. A draft holds what has been typed into one setting since Python last replaced it.

const TYPING_PAUSE = 350;

function setup(part) {
  const { edition, games, game, blurb, notices, settings, questions, study } = part.shown;
  if (part.edition !== edition) {
    part.drafts?.forEach((draft) => clearTimeout(draft.timer));
    part.drafts = [];
    part.edition = edition;
  }
  settings.forEach(({ controls }, side) => (part.drafts[side] ??= { controls, options: {} }));
  const onsubmit = (event) => {
    event.preventDefault();
    if (!part.running) run(part);
  };
  return [
    h(".picker", { role: "group", "aria-label": "Games" }, games.map(([name, title]) =>
      button(title, () => name === game || part.send("game", { name }), { "aria-pressed": String(name === game) }))),
    h("p.blurb", {}, blurb),
    methodPicker(part),
    h("form", { onsubmit, novalidate: true },
      h(".settings", {}, settings.map((_, side) => settingBox(part, side)), study.method === "play" ? settings.length < 2 && invitation(part, questions) : studyBox(part)),
      notices.map((notice) => h("p.soft.caveat", {}, notice)),
      runBar(part)),
    trouble(part.error),
    keptRuns(part),
  ];
}

function sendOptions(part, side) {
  const draft = part.drafts[side];
  if (!draft.timer) return;
  draft.timer = clearTimeout(draft.timer);
  part.send("options", { side, options: draft.options });
}

function send(part, type, message, buffers) {
  part.drafts.forEach((_, side) => sendOptions(part, side));
  part.send(type, message, buffers);
}

function sizes(part) {
  const numbers = (name) => [...part.root.querySelectorAll(`[name="run-${name}"]`)].map(({ value }) => (value === "" ? "" : Number(value)));
  return { games: numbers("games")[0], batch: numbers("batch")[0], ...(numbers("span").length > 0 && { span: numbers("span") }) };
}

const sendSizes = (part) => part.send("sizes", sizes(part));

function run(part, more = {}) {
  send(part, "run", { ...sizes(part), ...more });
  const bar = part.root.querySelector(".cl-run");
  if (bar.getBoundingClientRect().bottom > innerHeight - 330) part.raise = bar;
}

function settingBox(part, side) {
  const { settings } = part.shown;
  const { letter, refusal, files } = settings[side];
  const draft = part.drafts[side];
  const two = settings.length > 1;
  const changed = () => {
    clearTimeout(draft.timer);
    draft.timer = setTimeout(() => (sendOptions(part, side), part.paint()), TYPING_PAUSE);
  };
  const fields = optionFields(draft.controls, draft, { changed });
  const differs = (place) => side > 0 && String(settings[0].controls[place].value) !== String(settings[1].controls[place].value);
  fields.forEach((field, place) => (field.props["data-differs"] = differs(place)));
  return h(".tile", { key: `${side} ${part.edition}`, role: "group", "aria-label": `Setting ${letter}` },
    h(".head", {},
      h("h2", {}, two ? ["Setting ", letterOf(letter)] : "Rules and players"),
      side > 0 && button("Remove", () => send(part, "compare", { on: false }), { class: "cl-quiet", "aria-label": "Remove setting B" })),
    h(".fields", {}, fields),
    trouble(refusal),
    files.map((file) => fileBox(part, side, file)),
    botFields(part, side),
    h(".line.try", {}, button("Play this version", once(() => send(part, "playtest", { side })))));
}

function botFields(part, side) {
  const { settings } = part.shown;
  const { bots, seats } = settings[side];
  const choices = Object.keys(bots).map((name) => [name, name]);
  const alike = new Set(seats).size === 1;
  const field = (label, value, where, offered = choices) =>
    h("label.field", { key: label, "data-differs": side > 0 && "seat" in where && value !== (settings[0].seats[where.seat] ?? value) },
      h("span", {}, label), select(offered, value, (bot) => bot && part.send("bot", { side, bot, ...where })));
  return h(".bots", {},
    h(".fields", {},
      seats.length > 2 && field("Every seat", alike ? seats[0] : null, {}, alike ? choices : [...choices, [null, "mixed"]]),
      seats.map((bot, seat) => field(seats.length > 1 ? `Player ${seat + 1}` : "Bot", bot, { seat }))),
    [...new Set(seats)].map((name) => bots[name] && h("p.soft", {}, h("b", {}, `${name}: `), bots[name])));
}

function invitation(part, questions) {
  return h(".tile.invitation", {},
    h("h2", {}, "What would a change do?"),
    h("p", {}, "Play a second setting on the very same deals, so that luck counts for less."),
    button("Compare with another setting", once(() => send(part, "compare", { on: true }))),
    questions.length > 0 && h("p.soft", {}, "Or try one of these:"),
    h(".line", {}, questions.map((question) =>
      button(question, once(() => run(part, { question })), { class: "cl-quiet", disabled: part.running }))));
}

function runBar(part) {
  const { fields, limits, settings } = part.shown;
  const field = (name, { label, low, high, default: value }) =>
    h("label.field", {}, h("span", {}, label), h("input.input", { key: `${part.edition} ${part.shown.study.method}`, type: "number", name, min: low, max: high, value, onchange: () => sendSizes(part) }));
  const press = (event) => {
    event.preventDefault();
    if (event.detail > 1) return;
    if (part.running) part.send("stop");
    else run(part);
  };
  return h(".run", {},
    field("run-games", fields.games),
    field("run-batch", fields.batch),
    // Enter in a field presses a form's submit button, which must never mean Stop.
    h("button.button.go", { key: "go", type: part.running ? "button" : "submit", class: !part.running && "cl-primary", onclick: press }, part.running ? "Stop" : "Run"),
    h("p.soft", {}, `The same batch always deals the same cards. A run ends at ${count(fields.games.high)} games${settings.length > 1 ? " of each setting" : ""} or ${limits.seconds} seconds, and can be carried on.`));
}

// The results open under the Run button, which may be at the foot of the screen.
function raise(part) {
  const bar = part.running && part.raise;
  if (bar) setTimeout(() => bringUp(bar), 100);
  if (bar || part.error) part.raise = null;
  followAddress(part);
}

export default mountPart(["shown", "running", "runs"], setup, raise);
