// The desk on the felt (what to do next), the toolbar and the log.

const LATEST = 4; // lines of the log that are told beside the cards

const peopleAt = (t) => t.frame.seats;
const hasBots = (t) => t.frame.kinds.some((kind) => kind !== "person");

function desk(t) {
  const { end, handOver, race } = t.frame;
  let inside;
  if (t.result) inside = h(".prompt.result", {}, t.result);
  else if (end) inside = ending(t);
  else if (t.lobby?.phase === "paused" && !t.heat) inside = pausedForAll(t);
  else if (covered(t)) inside = gate(t);
  else if (race) inside = raceDesk(t);
  else if (handOver) inside = handOverDesk(t);
  else if (halted(t) && t.paused && t.frame.botsMove && !t.scrubbing) inside = pausedDesk(t);
  else if (t.warning) inside = warningDesk(t);
  else inside = moveDesk(t);
  // The desk stays in sight on a tall table, unless it would hide the cards that are to be picked.
  const choosing = t.frame.deciding && !t.frame.picked.length && t.frame.zones.some((zone) => zone.faces.some((face) => face.pickable));
  const mood = end && !t.result ? (end.won && !(t.lobby?.racing && !friends(t).some((one) => one.you && one.rank === 1)) ? "cl-won" : "cl-over") : race ? "cl-racing" : choosing && !covered(t) && "cl-choosing";
  return h(".desk", { key: "desk", class: mood },
    inside, t.lobby && !t.heat && !t.result && waitingNotes(t), h(".refusal", { role: "alert" }, t.dialog ? "" : t.error));
}

function moveDesk(t) {
  const { prompt, total, actions, deciding, log } = t.frame;
  const latest = log.slice(0, deciding ? t.theirs : Math.max(1, t.news)).slice(0, LATEST).reverse().filter((line) => !prompt.includes(line));
  const press = (action) => (action.warning ? t.set({ warning: action }) : act(t, action));
  return [
    h(".says", {},
      h(".prompt", {}, prompt),
      latest.length > 0 && h(".latest.played", {}, suited(latest.join(" "))),
      t.frame.asking === "hint" && hint(t),
      resumedNote(t)),
    cardRules(t),
    total && h(".total", { class: total.mood && `cl-${total.mood}`, role: "status" },
      h(".sum", {}, h("b", {}, total.have), total.need && ` of ${total.need}`),
      h(".working", {}, [total.working !== total.have && total.working, total.verdict].filter(Boolean).join(" — "))),
    deciding && h(".actions", {}, actions.map((action, place) =>
      button(action.label, once(() => press(action)), { key: place, class: action.primary && "cl-primary", disabled: !action.move }))),
  ];
}

function cardRules(t) {
  const { card_rules: rules } = t.frame;
  const faces = rules.length > 0 && faceUp(t.frame);
  return faces && h(".card-rules", {}, rules.map(({ card, text }) =>
    h(".card-rule", { key: text, role: "note" }, faces.has(card) && h("span.card", {}, picture(t, faces.get(card).face.design.key)), text)));
}

function resumedNote(t) {
  return t.frame.resumed && t.about.games && h(".latest.resumed", {}, "Your game is as you left it. ",
    h("button.link", { type: "button", onclick: once(() => t.send("again")) }, "Start over"));
}

function act(t, action) {
  t.play(t.frame.puzzle ? "answer" : "act", { move: action.move });
  t.set({ warning: null, paused: false });
}

function pausedDesk(t) {
  return [
    h(".says", {}, h(".headline", {}, "Paused"), h(".latest", {}, t.frame.prompt)),
    h(".actions", {}, button("Resume", once(() => t.set({ paused: false })), { class: "cl-primary" })),
  ];
}

function warningDesk(t) {
  return [
    h(".says", { role: "alert" }, h(".prompt.warning", {}, t.warning.warning)),
    h(".actions", {},
      button("Go back", once(() => t.set({ warning: null })), { class: "cl-primary" }),
      button(`${t.warning.label} anyway`, once(() => act(t, t.warning)))),
  ];
}

function handOverDesk(t) {
  const name = t.frame.names[t.frame.mover];
  return [
    h(".says", {}, h(".headline", { tabindex: -1 }, `Pass the screen to ${name}`), h(".latest", {}, "Everyone else, look away."), resumedNote(t)),
    h(".actions", {}, button(`I am ${name}: show my cards`, once(() => t.play("hand_over")), { class: "cl-primary" })),
  ];
}

function ending(t) {
  const { end, prompt, trial, names, tally } = t.frame;
  const people = peopleAt(t);
  const review = (seat) => button(people.length === 1 || names.length === 1 ? "Review the game" : `Review ${names[seat]}`, once(() => t.send("review", { seat })));
  return [
    h(".says", { "data-ending": end.won ? "won" : "over" },
      h(".headline", { tabindex: -1 }, t.lobby?.racing ? raceResult(t) : end.headline), h(".prompt", {}, prompt),
      t.par != null && !trial && h(".latest", {}, againstPar(t, { ...end, par: t.par })),
      !trial && !t.about.compact && tally && h(".latest", {}, tally)),
    !trial && h(".actions", {},
      t.lobby ? rematchButtons(t) : [
        !t.about.compact && button("Deal another", once(() => t.send("deal")), { class: "cl-primary" }),
        t.frame.at > 0 && button("Try again", once(() => t.send("again")), { class: t.about.compact && "cl-primary" })],
      t.about.coach && t.frame.at > 0 && (people.length ? people : [0]).map(review)),
  ];
}

function againstPar(t, { score, par, won }) {
  const gap = score - par;
  const against = gap ? `${Math.abs(gap)} ${gap > 0 ? "over" : "under"} par` : "level par";
  return `Par on this deal is ${par}, the expert bot's score.${won ? ` Your ${score} is ${against}.` : ""}`;
}

function toolbar(t) {
  const { about, frame } = t;
  const ask = (what, label) => button(label, () => t.send("ask", { what: frame.asking === what ? "" : what }),
    { "aria-pressed": String(frame.asking === what), disabled: what === "hint" && (!frame.deciding || covered(t)) });
  const moving = timed(t) || hasBots(t);
  const coach = about.coach && [ask("hint", "Hint"), ask("explorer", "Show my options")];
  const rules = button("Rules", () => t.set({ dialog: "rules" }));
  if (t.lobby) return h(".toolbar", {}, h(".line", {}, pauseForAll(t), coach, rules));
  return h(".toolbar", {},
    h(".line", {},
      frame.canScrub && [
        button("Undo", () => t.play("undo"), { disabled: !frame.canUndo }),
        button("Redo", () => t.play("redo"), { disabled: frame.at === frame.length })],
      moving && button("Pause", () => t.set({ paused: !t.paused, scrubbing: t.scrubbing && !(t.paused && timed(t)) }), { "aria-pressed": String(t.paused), disabled: Boolean(frame.end) }),
      coach),
    h(".line", {},
      rules,
      about.compact ? button("Start again", () => t.send("again"), { disabled: !frame.at }) : [
        button("New deal", once(() => t.send("deal"))),
        button("Set up", () => openSetup(t))]));
}

function gamePicker(t) {
  const choose = (name) => name === t.about.name || visit(t, `?game=${name}`);
  return h(".top", {},
    h(".games", { role: "group", "aria-label": "Games" }, t.about.games.slice(0, 6).map(([name, title]) =>
      h("button.game", { key: name, type: "button", "aria-pressed": String(name === t.about.name), onclick: () => choose(name) }, title))),
    select(t.about.games, t.about.name, choose, { "aria-label": "Game" }),
    select([["", "More"], ...t.about.games.slice(6)], t.about.games.slice(6).some(([name]) => name === t.about.name) ? t.about.name : "", (name) => name && choose(name), { "aria-label": "More games", class: "cl-more" }),
    button("My games", () => openShelf(t)),
    t.about.friends && button("Play with friends", once(() => invite(t))));
}

function dealBox(t) {
  const deal = (event) => {
    event.preventDefault();
    t.send("deal", { seed: event.target.elements.seed.value.trim() });
  };
  const open = async (file) => t.send("open", {}, [await readUpTo(file, t.about.limits.file)]);
  const share = () => {
    // On a hub or Binder this page is the sender's alone. Binder takes the link inside its own query.
    const page = new URL(document.querySelector("meta[name=cardlab-share]")?.content ?? location.pathname, location.href);
    const url = page.href + (page.search ? encodeURIComponent(t.about.link) : t.about.link);
    navigator.clipboard?.writeText(url).catch(() => {});
    t.set({ dialog: "link", url });
  };
  return h(".box.deal", {},
    h("form.line", { onsubmit: deal },
      h("label.line", {}, "Deal number", h("input.input", { key: t.about.link, name: "seed", required: true, inputmode: "numeric", autocomplete: "off", maxlength: 40, value: t.about.seed })),
      h("button.button", { type: "submit" }, "Go")),
    t.about.newGrade && h(".soft", {}, `Each new deal is winnable and ${t.about.newGrade}, until you change that under Set up.`,
      t.about.grade !== t.about.newGrade && " This one was not chosen that way."),
    h(".line", {},
      button("Same deal again", () => t.send("again")),
      t.site && t.about.games && t.about.seed && button("Share", share),
      button("Download", () => t.send("save")),
      filePicker("Open", ".json,.txt", open)));
}

const PACES = [[1800, "Slow"], [950, "Steady"], [300, "Fast"]];

function logBox(t) {
  const { log, told, at, length } = t.frame;
  const setPace = (pace) => {
    remember(localStore, "pace", pace);
    t.set({ pace });
  };
  const watch = () => {
    if (at === length) t.send("go_to", { at: 0 });
    t.set({ watching: !t.watching, paused: false });
  };
  return h(".box.story", {},
    h(".line.heading", {}, h("b", {}, "What happened"),
      hasBots(t) && !t.lobby && h("label.line.soft", {}, "Bots", select(PACES, t.pace, setPace))),
    t.frame.canScrub && (at < length || t.scrubbing) && h(".line.scrub", {},
      button("Watch", watch, { "aria-pressed": String(t.watching) }),
      h("input", { type: "range", min: 0, max: length, value: at, "aria-label": "Move", oninput: (event) => scrub(t, Number(event.target.value)) }),
      h("span.soft", {}, `${at} of ${length}`)),
    h("ol.log", { tabindex: 0, "aria-label": "What happened, newest first" },
      log.map((line, age) => h("li", { key: told - age, class: age < t.news && "cl-new" }, suited(line)))));
}

function scrub(t, at) {
  Object.assign(t, { scrubbing: true, watching: false, paused: hasBots(t) && !t.lobby });
  t.send("go_to", { at });
}
