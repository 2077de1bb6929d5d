// The room keeps the clocks. This page shows them, paces the bots of its own games and times races.

const GRACE = 3; // seconds for which a beaten claim is still taken, so that the log has its time
const SLOW = 10; // ticks: an answer that takes longer is worth a notice

const spent = (t) => t.frame.spent + (t.frame.running ? (performance.now() - t.heardAt) / 1000 : 0);
const timed = (t) => !t.frame.end && t.frame.kinds.includes("person") && Boolean(t.frame.clocks.length || t.frame.race?.window);
const halted = (t) => (t.lobby ? t.lobby.phase === "paused" : t.paused || Boolean(t.dialog && t.dialog !== "pile"));

// Nobody studies the cards while the clock is stopped. A race that has begun is run to its end.
const covered = (t) => timed(t) && !t.scrubbing && !t.watching && !t.heat && !t.result && (halted(t) || !t.started || Boolean(t.frame.race?.people.length && !t.frame.race.answered));

function gate(t) {
  const go = () => {
    t.set({ paused: false, started: true, scrubbing: false });
    t.root.focus({ preventScroll: true });
  };
  const { race, names } = t.frame;
  if (t.started && !halted(t)) return h(".prompt.result", {}, t.lobby && !t.frame.at ? "Get ready… Claim as soon as your card matches the centre card." : "Get ready…");
  const keys = race?.people.map((seat) => `${keyName(t, seat)} for ${names[seat] === "You" ? "you" : names[seat]}`).join(", ");
  const how = race ? ["Claim as soon as your card matches. ", h("span.keys", {}, `Keys: ${keys}`)] : "The clocks run once you start.";
  return [
    h(".says", {}, h(".headline", {}, t.started ? "Paused" : "Ready?"), h(".latest", {}, t.started ? "The cards are covered until you go on." : how)),
    resumedNote(t),
    h(".actions", {}, button(t.started ? "Resume" : "Start", once(go), { class: "cl-primary" })),
  ];
}

function clocks(t) {
  return t.frame.clocks.map(({ label, left, of, running }) => {
    const now = Math.max(0, left - (running ? spent(t) : 0));
    const whole = Math.ceil(now);
    return h("span.counter.clock", { key: label, role: "timer", class: now < Math.min(10, of / 4) && "cl-late", style: `--left:${(100 * now) / of}%` },
      `${label} `, h("b", {}, `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`));
  });
}

// Called after every paint: sets the one timer that the present frame needs.
function schedule(t) {
  const { frame } = t;
  const going = !halted(t) && (!timed(t) || (t.started && !t.scrubbing)) && !t.result && !t.heat && !t.offline;
  const later = (name, delay, work) => {
    const job = `${name} ${frame.version}`;
    if (t.job === job) return;
    clearTimeout(t.timer);
    t.job = job;
    if (work) t.timer = setTimeout(work, delay);
  };
  t.attending = !t.lobby && going && !t.watching && frame.clocks.length > 0 && (!frame.end || frame.trial);
  const change = `${t.attending} ${frame.version}`;
  if (t.attending !== frame.attending && t.announced !== change) attend(t);
  t.announced = change;
  const replaying = frame.at < frame.length;
  const paced = !t.lobby || frame.trial; // among friends, the server moves the bots
  if (!halted(t) && t.watching && replaying) later("watch", t.pace, () => t.play("step"));
  else if (!going || frame.end) later("idle");
  else if (frame.race && timed(t)) later("race", (t.lobby && !frame.at ? 2500 : 350) + 500 * Math.random(), frame.race.people.length && !frame.race.answered && (() => startRace(t)));
  else if (frame.race) later("flip", t.pace, paced && !frame.race.people.length && (() => t.play(replaying ? "step" : "race", { claims: {} })));
  else if (frame.botsMove && paced) later("bot", t.news ? t.pace : t.pace / 3, () => t.play("step"));
  else if (frame.deciding && frame.deadline && !t.lobby) later(`deadline ${t.heardAt}`, 1000 * (frame.deadline.seconds - spent(t)), () => t.play("time_out"));
  else later("idle");
  if (t.heat?.painted) closeRace(t, t.heat);
}

function attend(t) {
  t.attendedAt = performance.now();
  t.model.send({ type: "attend", on: t.attending });
}

function tick(t) {
  const now = performance.now();
  if (t.attending && now - t.attendedAt > 1000 && !t.stalled) attend(t); // so that the time spent is kept
  if (t.unanswered && ++t.unanswered > SLOW) {
    t.unanswered = 1;
    t.model.send({ type: "attend", on: Boolean(t.attending), ticket: Math.random() });
    t.set({ stalled: true });
  } else if (t.frame.running && !covered(t)) paint(t);
}

// The server answers again. What this page sent by itself may never have arrived, so it is sent afresh.
function carryOn(t) {
  const { stalled, heat } = t;
  Object.assign(t, { unanswered: 0, stalled: false });
  if (stalled) t.job = null;
  if (stalled && heat?.sent) t.play("race", { claims: heat.claims });
}

// The race is timed from the frame that paints the cards, so the network has no say in it.
function startRace(t) {
  const heat = { claims: {}, painted: null };
  if (!t.lobby) t.model.send({ type: "look", version: t.frame.version }); // so that a reload gives no second one
  t.set({ heat });
  requestAnimationFrame(() => {
    heat.painted = performance.now();
    if (t.heat === heat) closeRace(t, heat);
  });
}

// A friend's claim brings the close forward.
function closeRace(t, heat) {
  const { closes, window, decisive } = t.frame.race;
  const first = Math.min(closes, ...decisive.map((seat) => heat.claims[seat] ?? window));
  const last = decisive.some((seat) => !(seat in heat.claims)) ? Math.min(window, first + GRACE) : first;
  if (heat.closes !== (heat.closes = last)) closeRaceIn(t, heat, heat.painted + last * 1000 - performance.now());
}

function closeRaceIn(t, heat, delay) {
  setTimeout(() => {
    if (t.heat !== heat || heat.sent) return;
    heat.sent = true;
    t.play("race", { claims: heat.claims });
  }, delay);
}

function claim(t, seat, event) {
  const { race } = t.frame;
  if (!race.window) {
    if (seat in t.claims) delete t.claims[seat];
    else t.claims[seat] = null;
    if (race.people.length === 1) t.play("race", { claims: t.claims });
  } else if (t.heat?.painted && !t.heat.sent && !(seat in t.heat.claims)) {
    t.heat.claims[seat] = Math.max(1, Math.round(event.timeStamp - t.heat.painted)) / 1000;
  }
  t.set({});
}

function raceDesk(t) {
  const { race, names, prompt } = t.frame;
  const claims = race.window ? (t.heat?.claims ?? {}) : t.claims;
  const next = () => (race.window ? t.heat && closeRaceIn(t, t.heat, 0) : t.play("race", { claims }));
  const wrong = (seat) => race.window && seat in claims && !race.decisive.includes(seat);
  const said = (seat) => (wrong(seat) ? "No match" : race.people.length > 1 ? `${names[seat]}: claim` : "Claim");
  const pad = (seat) => h("button.button.primary.claim", {
    key: seat, type: "button", "aria-pressed": String(seat in claims), class: wrong(seat) && "cl-wrong",
    // A press counts, not its release. A click with no pointer comes from a keyboard or screen reader.
    onpointerdown: (event) => claim(t, seat, event),
    onclick: (event) => event.detail || claim(t, seat, event),
  }, said(seat), h("kbd", { class: !claims[seat] && "cl-keys" }, claims[seat] ? `${claims[seat].toFixed(2)} s` : keyName(t, seat)));
  if (t.lobby && (race.answered || !race.people.length)) return h(".prompt.result", {}, race.answered ? "Waiting for the others…" : "You are watching.");
  if (timed(t) && !t.heat) return [h(".says", {}, h(".prompt", {}, prompt)), h(".actions", {}, button("Play on from here", () => t.set({ scrubbing: false, watching: false, paused: false, started: true }), { hidden: Boolean(t.lobby) }))];
  return [
    h(".says", {}, h(".prompt", {}, prompt), t.frame.asking === "hint" && hint(t)),
    h(".actions", {}, race.people.map(pad), race.people.length > 0 && button("Next card", once(next))),
  ];
}

function reactionChart(t) {
  const claims = t.frame.reactions;
  const seats = [...new Set(claims.map((one) => one.seat))].sort();
  const [width, row, left, right] = [280, 34, 8, 16];
  const most = Math.max(0.5, ...claims.map((one) => one.seconds)) * 1.05;
  const x = (seconds) => left + ((width - left - right) * seconds) / most;
  const bottom = row * seats.length + 4;
  const told = (seat) => {
    const times = claims.filter((one) => one.seat === seat).map((one) => one.seconds).sort((a, b) => a - b);
    const median = (times[(times.length - 1) >> 1] + times[times.length >> 1]) / 2;
    return `${t.frame.names[seat]}: ${times.length > 1 ? `best ${times[0].toFixed(2)} s, median ${median.toFixed(2)} s, of ${times.length} true claims` : `one true claim, in ${median.toFixed(2)} s`}`;
  };
  return h(".box.reactions", {}, h("b", {}, "Reaction times"),
    h("svg.chart", { viewBox: `0 0 ${width} ${bottom + 18}`, role: "img", "aria-label": "Each true claim's time, in a row for each player" },
      ticks(0, most).map((value) => h("g", {},
        h("line.grid", { x1: x(value), x2: x(value), y1: 0, y2: bottom }), h("text", { x: x(value), y: bottom + 13, "text-anchor": "middle" }, `${value} s`))),
      seats.map((seat, place) => h("text.named", { x: left + 3, y: row * place + 12 }, t.frame.names[seat])),
      claims.map((one) => h("circle", { cx: x(one.seconds), cy: row * seats.indexOf(one.seat) + 23, r: 4.5, class: one.won ? "cl-dot" : "cl-dot cl-hollow" }))),
    h(".soft", {}, "A filled dot won its flip. False claims are left out."),
    seats.map((seat) => h(".soft", {}, `${told(seat)}.`)));
}
