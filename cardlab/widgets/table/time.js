// All time passes here in the browser: bots' pace, clocks and races. The kernel runs no timer, so
// nothing is left ticking when the tab closes.

const RACE_KEYS = [[], [" "], ["a", "l"], ["a", "b", "l"], ["a", "c", "m", "l"]];
const MANY_KEYS = ["q", "z", "r", "v", "u", "m", "p", "l"];
const GRACE = 300; // a near miss is still recorded, for the chart

function stopwatch() {
  let spent = 0;
  let since = null;
  const read = () => spent + (since === null ? 0 : performance.now() - since);
  return {
    read,
    run: (on) => ([spent, since] = [read(), on ? performance.now() : null]),
    reset: () => ([spent, since] = [0, null]),
  };
}

const timed = (t) => !t.frame.end && t.frame.kinds.includes("person") && Boolean(t.frame.clocks.length || t.frame.race?.window);
const halted = (t) => t.paused || Boolean(t.dialog && t.dialog !== "pile");

// Nobody studies the cards while the clock is stopped. A race that has begun is run to its end.
const covered = (t) => timed(t) && !t.scrubbing && !t.watching && !t.heat && !t.result && (halted(t) || !t.started || Boolean(t.frame.race));

function gate(t) {
  const go = () => {
    t.set({ paused: false, started: true, scrubbing: false });
    t.root.focus({ preventScroll: true });
  };
  const { race, names } = t.frame;
  if (t.started && !halted(t)) return h(".prompt.result", {}, "Get ready…");
  const keys = race?.people.map((seat) => `${keyName(t, seat)} for ${names[seat] === "You" ? "you" : names[seat]}`).join(", ");
  const how = race ? ["Claim as soon as your card matches. ", h("span.keys", {}, `Keys: ${keys}`)] : "The clocks run once you start.";
  return [
    h(".says", {}, h(".headline", {}, t.started ? "Paused" : "Ready?"), h(".latest", {}, t.started ? "The cards are covered until you go on." : how)),
    h(".actions", {}, button(t.started ? "Resume" : "Start", once(go), { class: "cl-primary" })),
  ];
}

function clocks(t) {
  return t.frame.clocks.map(({ label, left, of, running }) => {
    const now = Math.max(0, left - (running ? t.watch.read() / 1000 : 0));
    const whole = Math.ceil(now);
    return h("span.counter.clock", { key: label, role: "timer", class: now < Math.min(10, of / 4) && "cl-late", style: `--left:${(100 * now) / of}%` },
      `${label} `, h("b", {}, `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`));
  });
}

// Called after every paint: sets the one timer that the present frame needs.
function schedule(t) {
  const { frame } = t;
  const going = !halted(t) && (!timed(t) || (t.started && !t.scrubbing)) && !t.result && !t.heat && !frame.end;
  const later = (name, delay, work) => {
    const job = `${name} ${frame.version}`;
    if (t.job === job) return;
    clearTimeout(t.timer);
    t.job = job;
    if (work) t.timer = setTimeout(work, delay);
  };
  t.watch.run(going && frame.deciding && !t.watching);
  const replaying = frame.at < frame.length;
  if (!halted(t) && t.watching && replaying) later("watch", t.pace, () => t.play("step"));
  else if (!going) later("idle");
  else if (frame.race && timed(t)) later("race", 350 + 500 * Math.random(), () => startRace(t));
  else if (frame.race) later("flip", t.pace, !frame.race.people.length && (() => t.play(replaying ? "step" : "race", { claims: {} })));
  else if (frame.botsMove) later("bot", t.news ? t.pace : t.pace / 3, () => t.play("step"));
  else if (frame.deciding && frame.deadline) later("deadline", frame.deadline.seconds * 1000 - t.watch.read(), () => t.play("time_out"));
  else later("idle");
}

function keyOf(t, seat) {
  const people = peopleAt(t);
  return (RACE_KEYS[people.length] ?? MANY_KEYS)[people.indexOf(seat)];
}

const keyName = (t, seat) => (keyOf(t, seat) === " " ? "Space" : keyOf(t, seat).toUpperCase());

// The race is timed from the frame that paints the cards, so the network has no say in it.
function startRace(t) {
  const heat = { claims: {}, painted: null };
  t.set({ heat });
  requestAnimationFrame(() => {
    heat.painted = performance.now();
    closeRaceIn(t, heat, t.frame.race.closes * 1000 + (t.frame.race.closes < t.frame.race.window ? GRACE : 0));
  });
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
    const everyone = Object.keys(t.heat.claims).length === race.people.length;
    if (race.decisive.includes(seat)) closeRaceIn(t, t.heat, everyone ? 0 : GRACE);
  }
  t.set({});
}

function raceKey(t, event) {
  const typing = event.target.closest("input, select, dialog") || (event.key === " " && event.target.closest("button:not(.cl-claim)"));
  const seat = t.frame.race?.people.find((person) => keyOf(t, person) === event.key.toLowerCase());
  if (seat === undefined || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat && !t.result) claim(t, seat, event);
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
  if (timed(t) && !t.heat) return [h(".says", {}, h(".prompt", {}, prompt)), h(".actions", {}, button("Play on from here", () => t.set({ scrubbing: false, watching: false, paused: false, started: true })))];
  return [
    h(".says", {}, h(".prompt", {}, prompt), t.frame.asking === "hint" && hint(t)),
    h(".actions", {}, race.people.map(pad), race.people.length > 0 && button("Next card", once(next))),
  ];
}

function reactionChart(t) {
  const claims = t.frame.end.reactions;
  const [width, height, left, bottom] = [320, 170, 40, 30];
  const most = Math.max(0.5, ...claims.map((one) => one.seconds)) * 1.1;
  const last = Math.max(2, ...claims.map((one) => one.race));
  const x = (race) => left + 8 + ((width - left - 20) * race) / last;
  const y = (seconds) => height - bottom - ((height - bottom - 8) * seconds) / most;
  const seats = [...new Set(claims.map((one) => one.seat))].sort();
  const summary = seats.map((seat) => {
    const times = claims.filter((one) => one.seat === seat).map((one) => one.seconds).sort((a, b) => a - b);
    const median = (times[(times.length - 1) >> 1] + times[times.length >> 1]) / 2;
    return `${t.frame.names[seat]}: median ${median.toFixed(2)} s, fastest ${times[0].toFixed(2)} s, of ${times.length} claims.`;
  });
  return h(".box.reactions", {}, h("b", {}, "Reaction times"),
    h("svg.chart", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": summary.join(" ") },
      ticks(0, most).map((value) => gridLine(left, width, y(value), `${value} s`)),
      claims.map((one) => h("g", {},
        h("circle", { cx: x(one.race), cy: y(one.seconds), r: seats.length > 1 ? 7 : 4.5, class: one.won ? "cl-dot" : "cl-dot cl-hollow" }),
        seats.length > 1 && h("text", { x: x(one.race), y: y(one.seconds) + 4, "text-anchor": "middle", class: one.won && "cl-on-dot" }, one.seat + 1))),
      h("text", { x: (width + left) / 2, y: height - 6, "text-anchor": "middle" }, "Flips, first to last. Filled claims won.")),
    summary.map((line) => h(".soft", {}, line)));
}
