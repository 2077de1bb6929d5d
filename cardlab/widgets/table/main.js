// One table: what Python has sent, what this browser adds to it, and the paint that draws both.

const RESULT_PAUSE = 1100;

function page(t) {
  const { about, frame, lobby } = t;
  const coaching = frame.asking === "explorer" || frame.thinking || t.verdicts.decisions;
  const whole = about.games || lobby;
  const notices = [
    about.games && gamePicker(t),
    playtestBox(t),
    (t.offline || t.stalled) && h(".trouble.offline", { role: "alert" }, t.model.get("local") ? "Python is still thinking. The table goes on when it has done."
      : "No answer from the server, so the table is waiting. It goes on by itself when the connection is back.",
      t.site && button("Reload", () => location.reload())),
    about.crowded && t.dialog !== "shelf" && h(".soft.crowded", {}, `My games holds ${about.crowded.games.toLocaleString("en-GB")} games, which slows it down. `, button("Clear old games", () => openShelf(t))),
    (t.trouble || (!frame.zones && !lobby && t.error)) && h(".trouble", { role: "alert" }, t.trouble || t.error),
  ];
  if (!frame.zones) return [...notices, lobby && lobbyPage(t), t.dialog && dialog(t)].filter(Boolean);
  return [
    ...notices,
    !whole && toolbar(t),
    h(".body", { class: [coaching && "cl-coaching", about.compact && "cl-compact", whole && "cl-whole"].filter(Boolean).join(" "), key: "body" },
      h(".stage", {}, felt(t), !whole && about.notice && h(".soft.notice", {}, about.notice)),
      h(".side", {},
        whole && toolbar(t),
        frame.asking === "explorer" && explorer(t),
        frame.thinking && thinkingBox(t),
        t.verdicts.decisions ? !frame.puzzle && reviewBox(t) : frame.summary && frame.end && !frame.trial && summaryBox(t),
        lobby && friendsBox(t),
        frame.reactions.length > 0 && reactionChart(t),
        (!about.compact || frame.length > 0) && logBox(t),
        "thinking" in frame && !about.compact && thinkingButtons(t),
        !about.compact && !lobby && dealBox(t),
        whole && about.notice && h(".soft.notice", {}, about.notice))),
    h(".unseen", { "aria-live": "polite" }, t.news ? [...frame.log.slice(0, t.news).reverse(), frame.prompt].join(" ") : ""),
    t.dialog && dialog(t),
  ].filter(Boolean);
}

function paint(t) {
  if (t.waiting && !t.offline) return;
  const panels = [".cl-explorer", ".cl-review", ".cl-growing", ".cl-believing"].filter((panel) => !t.root.querySelector(panel));
  const focused = t.root.contains(document.activeElement) && document.activeElement;
  patch(t.root, page(t));
  const opened = t.root.querySelector("dialog:not([open])");
  if (opened?.isConnected && t.shown !== opened) (t.shown = opened).showModal();
  if (["ask", "review", "think"].includes(t.lastSent)) panels.forEach((panel) => bringIntoView(t, panel));
  // A keyboard must not be left on a button that has gone, nor be put on one that shows a hand.
  if (focused && (!focused.isConnected || focused.disabled) && !t.dialog) {
    const next = !t.frame.race && t.root.querySelector(".cl-desk [tabindex='-1'], .cl-felt button.cl-card, .cl-desk button:enabled");
    (next || t.root).focus({ preventScroll: true });
  }
  if (!t.frame.zones) return;
  fit(t);
  schedule(t);
}

const newsIn = (frame, old) => frame.log.slice(0, Math.max(0, frame.told - old.told));

// Take in whatever Python has changed.
function receive(t) {
  const old = t.frame;
  const frame = t.model.get("frame") ?? {};
  const moved = frame.version !== old.version;
  const dealt = frame.deal !== old.deal;
  for (const name of ["lobby", "invitation", "shelf", "progress", "thoughts", "par", "offline"]) t[name] = t.model.get(name);
  if (frame !== t.latest) Object.assign(t, { latest: frame, heardAt: performance.now() });
  if (moved && !dealt && old.race && frame.at > old.at && t.holding !== frame.version) return holdResult(t, frame);
  if (t.result && t.holding === frame.version && moved) return;
  for (const name of ["about", "frame", "art", "advice", "verdicts"]) t[name] = t.model.get(name) ?? {};
  t.error = t.model.get("error");
  const before = moved && !dealt && !frame.race && frame.viewer === old.viewer && !stillness() && !t.waiting && survey(t.root);
  if (moved) {
    Object.assign(t, { warning: null, heat: null, result: null, pointing: null, chosen: null, claims: {}, news: dealt ? 0 : newsIn(frame, old).length });
    t.theirs = old.mover === frame.viewer ? 0 : t.news;
    if (frame.at === frame.length) t.watching = false;
    if (frame.length !== old.length) t.scrubbing = false;
    if (dealt) Object.assign(t, { started: Boolean(t.lobby), paused: false, scrubbing: frame.at < frame.length, trouble: "", dialog: t.lobby ? null : t.dialog, ending: false });
  } else if (t.error && t.heat?.sent) Object.assign(t, { heat: null, paused: true });
  if (t.error && frame.botsMove && t.lastSent === "step") t.paused = true;
  paint(t);
  if (dealt && t.site && (t.about.games || t.lobby)) scrollTo(0, 0); // a friend's rematch does not wait for a reader
  if (frame.trial && (!old.trial || (moved && frame.puzzle))) bringIntoView(t, ".cl-trial");
  if (before) animate(t, before, old);
  keepAddress(t);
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

// A new connection is a new window on the server, which knows nothing of what was open beside the felt.
function reopening(t) {
  const { frame: old, verdicts } = t;
  return () => {
    if (t.frame.deal !== old.deal) return;
    if (old.puzzle) return;
    if (verdicts.decisions && !old.strayed) t.send("review", { seat: verdicts.seat });
    if (old.asking === "explorer") t.send("ask", { what: old.asking });
    if (old.thinking) t.send("think", { panel: old.thinking });
  };
}

function start({ model, root: shell, send }) {
  const root = Object.assign(document.createElement("div"), { className: "cl-inner", tabIndex: -1 });
  const ghosts = Object.assign(document.createElement("div"), { className: "cl-ghosts" });
  shell.append(root, ghosts);

  const tickets = new Map();
  const t = {
    model, root, ghosts,
    about: model.get("about") ?? {},
    frame: model.get("frame") ?? {},
    site: location.pathname.includes("/voila/render/") || Boolean(model.get("connections")),
    pace: recall(localStore, "pace") ?? 950,
    verdicts: {},
    claims: {},
    scrubbing: model.get("frame")?.at < model.get("frame")?.length, // a replay opens with its cards showing
    started: Boolean(model.get("lobby")),
    paused: false,
    watching: false,
    news: 0,
    theirs: 0,
    connections: model.get("connections"),
    pointed: () => t.pointing ?? ((t.frame.asking === "hint" && hinted(t)?.cards) || []),
    set(changes) {
      Object.assign(t, changes);
      paint(t);
    },
    send: (type, ...rest) => send((t.lastSent = type), ...rest),
    // Stamped with the server's time, so that a click which is held up on its way is not played late.
    play(type, message = {}) {
      if (t.offline || t.stalled) return;
      t.unanswered ||= 1;
      t.ask(type, { ...message, version: t.frame.version, sent: Date.now() / 1000 + t.ahead });
    },
    ask: (type, message, buffers) => new Promise((done) => {
      const ticket = Math.random();
      tickets.set(ticket, Object.assign(done, { askedAt: Date.now() / 1000 }));
      t.send(type, { ...message, ticket }, buffers);
    }),
  };

  const heard = (name) => t.last[name] !== (t.last[name] = model.get(name));
  t.last = { answered: model.get("answered") };
  const changed = () => {
    if (t.queued) return;
    t.queued = true;
    queueMicrotask(() => {
      t.queued = false;
      // The server read its clock between our question and its answer, which bounds how far ahead it is.
      const askedAt = tickets.get(model.get("answered"))?.askedAt;
      if (askedAt) t.ahead = Math.max(Math.min(t.ahead ?? Infinity, model.get("now") - askedAt), model.get("now") - Date.now() / 1000);
      const back = t.connections !== (t.connections = model.get("connections"));
      if (heard("answered") || back) carryOn(t);
      if (back) {
        tickets.forEach((done) => done({ error: "The connection was lost. Try again." }));
        tickets.clear();
        arrive(t).then(reopening(t));
      }
      receive(t);
      tickets.get(model.get("answered"))?.({ error: model.get("error") });
      tickets.delete(model.get("answered"));
    });
  };
  const hidden = () => document.hidden && t.frame.zones && !t.lobby && timed(t) && t.started && t.set({ paused: true });
  const ticking = setInterval(() => tick(t), 250);
  const listening = new AbortController();
  const { signal } = listening;
  document.addEventListener("visibilitychange", hidden, { signal });
  addEventListener("resize", () => fit(t), { signal });
  listenToKeys(t, signal);

  arrive(t);
  const stop = () => {
    if (t.frame.attending) t.send("attend", { on: false });
    t.gone = t.waiting = true;
    t.heat = null;
    clearTimeout(t.timer);
    clearInterval(ticking);
    listening.abort();
  };
  return { changed, stop };
}

const TRAITS = ["about", "frame", "advice", "verdicts", "answered", "par", "shelf", "progress", "thoughts", "lobby", "offline"];
const cardTable = mount("div", "cl cl-table", TRAITS, start);

export default cardTable;
