// The controls. A draft holds what has been typed into one setting since Python last replaced it.

const TYPING_PAUSE = 350;

function setup(part) {
  const { edition, games, game, blurb, notices, settings, questions } = part.shown;
  if (part.edition !== edition) {
    part.drafts?.forEach((draft) => clearTimeout(draft.timer));
    part.drafts = settings.map(({ controls }) => ({ controls, options: {} }));
    part.edition = edition;
  }
  const onsubmit = (event) => {
    event.preventDefault();
    if (!part.running) run(part);
  };
  return [
    h(".picker", { role: "group", "aria-label": "Games" }, games.map(([name, title]) =>
      button(title, () => name === game || part.send("game", { name }), { "aria-pressed": String(name === game) }))),
    h("p.blurb", {}, blurb),
    h("form", { onsubmit, novalidate: true },
      h(".settings", {}, settings.map((_, side) => settingBox(part, side)), settings.length < 2 && invitation(part, questions)),
      notices.map((notice) => h("p.soft.caveat", {}, notice)),
      runBar(part)),
    trouble(part.error),
  ];
}

function sendOptions(part, side) {
  const draft = part.drafts[side];
  if (!draft.timer) return;
  draft.timer = clearTimeout(draft.timer);
  const uploading = Object.values(draft.options).includes("upload");
  part.send("options", { side, options: draft.options }, uploading ? [draft.file.bytes] : []);
}

function send(part, type, message) {
  part.drafts.forEach((_, side) => sendOptions(part, side));
  part.send(type, message);
}

function run(part, more = {}) {
  const { elements } = part.root.querySelector("form");
  const number = (name) => (elements[name].value === "" ? "" : Number(elements[name].value));
  send(part, "run", { games: number("run-games"), batch: number("run-batch"), ...more });
  const bar = part.root.querySelector(".cl-run");
  if (bar.getBoundingClientRect().bottom > innerHeight - 330) part.raise = bar;
}

function settingBox(part, side) {
  const { settings, limits } = part.shown;
  const { letter, refusal } = settings[side];
  const draft = part.drafts[side];
  const two = settings.length > 1;
  const changed = () => {
    clearTimeout(draft.timer);
    draft.timer = setTimeout(() => (sendOptions(part, side), part.paint()), TYPING_PAUSE);
  };
  const saveFile = (option) => send(part, "save", { side, option });
  const fields = optionFields(draft.controls, draft, { changed, saveFile, mostBytes: limits.file });
  const differs = (place) => side > 0 && String(settings[0].controls[place].value) !== String(settings[1].controls[place].value);
  fields.forEach((field, place) => (field.props["data-differs"] = differs(place)));
  fields.sort((a, b) => a.props.class.includes("wide") - b.props.class.includes("wide"));
  return h(".tile", { key: `${side} ${part.edition}`, role: "group", "aria-label": `Setting ${letter}` },
    h(".head", {},
      h("h2", {}, two ? ["Setting ", letterOf(letter)] : "Rules and players"),
      side > 0 && button("Remove", () => send(part, "compare", { on: false }), { class: "cl-quiet", "aria-label": "Remove setting B" })),
    h(".fields", {}, fields),
    trouble(refusal),
    botFields(part, side));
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
    h("label.field", {}, h("span", {}, label), h("input.input", { type: "number", name, min: low, max: high, value }));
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
    h("p.soft", {}, `The same batch always deals the same cards. A run ends at ${count(fields.games.high)} games${settings.length > 1 ? " of each setting" : ""} or ${limits.seconds} seconds, and keeps what it has played.`));
}

// The results open under the Run button, which may be at the foot of the screen.
function raise(part) {
  const bar = part.running && part.raise;
  if (bar) setTimeout(() => bringUp(bar), 100);
  if (bar || part.error) part.raise = null;
}

export default mountPart(["shown", "running"], setup, raise);
