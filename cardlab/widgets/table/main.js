// One table: what Python has sent, what this browser adds to it, and the paint that draws both.

const RESULT_PAUSE = 1100;

function page(t) {
  const { about, frame } = t;
  const coaching = frame.asking === "explorer" || t.verdicts.decisions;
  return [
    about.games && gamePicker(t),
    t.trouble && h(".trouble", { role: "alert" }, t.trouble),
    toolbar(t),
    h(".body", { class: [coaching && "cl-coaching", about.compact && "cl-compact"].filter(Boolean).join(" "), key: "body" },
      h(".stage", {}, felt(t), about.notice && h(".soft.notice", {}, about.notice)),
      h(".side", {},
        frame.asking === "explorer" && explorer(t),
        t.verdicts.decisions && reviewBox(t),
        frame.end?.reactions.length > 0 && reactionChart(t),
        (!about.compact || frame.length > 0) && logBox(t),
        !about.compact && dealBox(t))),
    h(".unseen", { "aria-live": "polite" }, t.news ? [...frame.log.slice(0, t.news).reverse(), frame.prompt].join(" ") : ""),
    t.dialog && dialog(t),
  ].filter(Boolean);
}

function paint(t) {
  if (t.waiting) return;
  const panels = [".cl-explorer", ".cl-review"].filter((panel) => !t.root.querySelector(panel));
  const focused = t.root.contains(document.activeElement) && document.activeElement;
  patch(t.root, page(t));
  const opened = t.root.querySelector("dialog:not([open])");
  if (opened?.isConnected && t.shown !== opened) (t.shown = opened).showModal();
  if (["ask", "review"].includes(t.lastSent)) panels.forEach((panel) => bringIntoView(t, panel));
  // A keyboard must not be left on a button that has gone.
  if (focused && (!focused.isConnected || focused.disabled) && !t.dialog) {
    const next = !t.frame.race && t.root.querySelector(".cl-felt button.cl-card, .cl-desk button:enabled");
    (next || t.root).focus({ preventScroll: true });
  }
  schedule(t);
}

const newsIn = (frame, old) => frame.log.slice(0, Math.max(0, frame.told - old.told));

// Take in whatever Python has changed.
function receive(t) {
  const old = t.frame;
  const frame = t.model.get("frame");
  const moved = frame.version !== old.version;
  const dealt = frame.deal !== old.deal;
  if (moved && !dealt && old.race && frame.at > old.at && t.holding !== frame.version) return holdResult(t, frame);
  if (t.result && t.holding === frame.version && moved) return;
  for (const name of ["about", "frame", "art", "advice", "verdicts", "error"]) t[name] = t.model.get(name);
  const before = moved && !dealt && !frame.race && frame.viewer === old.viewer && !stillness() && !t.waiting && survey(t.root);
  if (moved) {
    Object.assign(t, { warning: null, heat: null, result: null, pointing: null, chosen: null, claims: {}, news: dealt ? 0 : newsIn(frame, old).length });
    t.watch.reset();
    if (frame.at === frame.length) t.watching = false;
    if (frame.length !== old.length) t.scrubbing = false;
    if (dealt) Object.assign(t, { started: false, paused: false, scrubbing: frame.at < frame.length, played: false, trouble: "" });
    if (frame.end && t.played) recordResult(t);
  } else if (t.error && t.heat?.sent) Object.assign(t, { heat: null, paused: true });
  if (t.error && frame.botsMove && t.lastSent === "step") t.paused = true;
  paint(t);
  if (before) animate(t, before, old);
  keep(t);
}

// The next flip is already here. The old cards stay up while the race's result is read.
function holdResult(t, frame) {
  t.holding = frame.version;
  const told = newsIn(frame, t.frame).reverse();
  t.set({ result: told.join(" ") || "No claim." });
  setTimeout(() => {
    if (t.holding !== frame.version || t.gone) return;
    t.result = null;
    receive(t);
  }, RESULT_PAUSE * Math.min(1.4, t.pace / 950));
}

function start({ model, root: shell, send }) {
  const root = Object.assign(document.createElement("div"), { className: "cl-inner", tabIndex: -1 });
  const ghosts = Object.assign(document.createElement("div"), { className: "cl-ghosts" });
  shell.append(root, ghosts);

  const tickets = new Map();
  const t = {
    model, root, ghosts,
    about: model.get("about"),
    frame: model.get("frame"),
    site: location.pathname.includes("/voila/render/"),
    pace: recall(localStore, "pace") ?? 950,
    watch: stopwatch(),
    claims: {},
    scrubbing: model.get("frame").at < model.get("frame").length, // a replay opens with its cards showing
    paused: false,
    watching: false,
    news: 0,
    pointed: () => t.pointing ?? ((t.frame.asking === "hint" && hinted(t)?.cards) || []),
    set(changes) {
      Object.assign(t, changes);
      paint(t);
    },
    send: (type, ...rest) => send((t.lastSent = type), ...rest),
    play(type, message = {}) {
      if (type === "act" || type === "race") t.played = true;
      t.send(type, { ...message, version: t.frame.version });
    },
    ask: (type, message, buffers) => new Promise((done) => {
      const ticket = Math.random();
      tickets.set(ticket, done);
      t.send(type, { ...message, ticket }, buffers);
    }),
  };

  const changed = () => {
    if (t.queued) return;
    t.queued = true;
    queueMicrotask(() => {
      t.queued = false;
      receive(t);
      tickets.get(model.get("answered"))?.({ error: model.get("error") });
      tickets.delete(model.get("answered"));
    });
  };
  const hidden = () => document.hidden && timed(t) && t.started && t.set({ paused: true });
  const ticking = setInterval(() => t.frame.clocks.length && t.frame.deciding && !covered(t) && paint(t), 250);
  document.addEventListener("visibilitychange", hidden);
  root.addEventListener("keydown", (event) => raceKey(t, event));

  arrive(t);
  const stop = () => {
    t.gone = t.waiting = true;
    t.heat = null;
    clearTimeout(t.timer);
    clearInterval(ticking);
    document.removeEventListener("visibilitychange", hidden);
  };
  return { changed, stop };
}

export default mount("div", "cl cl-table", ["about", "frame", "advice", "verdicts", "kept", "answered"], start);
