// The ways on from each phase of a room: whom it waits for, and what the others can do about it.
// biome-ignore-all lint/correctness/noUnusedVariables: the files joined with this one call it

/** @param {Json} t */
const underWay = (t) => ["playing", "paused"].includes(t.lobby.phase);

/** @param {Json} t @param {string} label @param {string} type @param {object} [message] @param {object} [props] */
const roomButton = (t, label, type, message, props) =>
  button(
    label,
    once(() => t.send(type, message)),
    props,
  );

/** @param {Json} t */
const wayOut = (t) =>
  h("a.button", { href: `${t.model.get("base")}voila/render/play.ipynb` }, "Play by myself");

/** @param {Json} t */
function rematchButtons(t) {
  const { phase, hosting, newPartners } = t.lobby;
  if (phase !== "over" || !hosting) return null;
  const primary = { class: "cl-primary" };
  if (newPartners)
    return roomButton(t, "Choose partners for the next game", "to_lobby", {}, primary);
  return [
    roomButton(t, "Rematch", "rematch", {}, primary),
    roomButton(t, "Back to the lobby", "to_lobby"),
  ];
}

/** @param {Json} t */
function pauseForAll(t) {
  const paused = t.lobby.phase === "paused";
  const pressed = { "aria-pressed": String(paused) };
  return (
    t.lobby.hosting && underWay(t) && roomButton(t, "Pause", "pause", { on: !paused }, pressed)
  );
}

/** @param {Json} t */
function pausedForAll(t) {
  const resume = roomButton(t, "Resume", "pause", { on: false }, { class: "cl-primary" });
  return [
    h(".says", {}, h(".headline", {}, "Paused")),
    h(".actions", {}, t.lobby.hosting && resume),
  ];
}

/** What the room needs its host to do, if anything. @param {Json} t */
function hostsTask(t) {
  /** @type {Record<string, string>} */
  const tasks = { gathering: "start the game", paused: "resume the game", over: "start a rematch" };
  const awaited = friends(t).filter((person) => person.awaited);
  const stuck = awaited.length > 0 && awaited.every((person) => person.overdue && !person.you);
  return tasks[t.lobby.phase] ?? (stuck && "seat a bot or end the game");
}

/** @param {Json} t */
const takeOverButton = (t) =>
  t.lobby.canTakeOver && roomButton(t, "Take over as host", "take_over");

/** @param {Json} t */
function hostButtons(t) {
  if (!hostsTask(t) && t.lobby.canTakeOver) return takeOverButton(t);
  if (!t.lobby.hosting || !underWay(t)) return null;
  const end = () => {
    t.send("end_game");
    t.set({ ending: false });
  };
  if (!t.ending)
    return [
      coachSwitch(t),
      button(
        "End the game",
        once(() => t.set({ ending: true })),
      ),
    ];
  return [
    h("span", { role: "alert" }, "End it for everyone? Each player keeps it under My games."),
    button(
      "Play on",
      once(() => t.set({ ending: false })),
    ),
    button("End it", once(end)),
  ];
}

/** @param {Json} t */
function ownSeatButton(t) {
  const own = friends(t).find((person) => person.you && person.canSeatBot);
  return own && roomButton(t, "Let a bot play for me", "seat_bot", { name: own.name });
}

/** @param {string} key @param {string} words @param {unknown} [offer] */
const waitingNote = (key, words, offer) =>
  h(".waiting", { key }, h("span", { role: "status" }, words), offer);

/** @param {Json} t */
function waitingNotes(t) {
  const own = friends(t).find((person) => person.you);
  const back = roomButton(t, "Take my seat back", "take_seat_back");
  const replaced = own?.replaced && !own.end && underWay(t);
  return [
    replaced && waitingNote("bot", "A bot is playing for you.", back),
    playerNotes(t, own),
    hostNote(t),
  ];
}

/** @param {Json} t @param {Json} own */
function playerNotes(t, own) {
  if (t.lobby.racing && own?.awaited) return null; // they have their own game to get on with
  const awaited = friends(t).filter((person) => person.awaited && !person.you);
  const busy = awaited.filter((person) => !person.overdue).map((person) => person.name);
  /** @param {Json} person */
  const missed = ({ name, here, canSeatBot }) =>
    waitingNote(
      `player ${name}`,
      `Waiting for ${name}, who ${here ? "has not played for a while" : "has dropped out and can come back by the link"}.`,
      canSeatBot && roomButton(t, `Seat a bot for ${name}`, "seat_bot", { name }),
    );
  // Where one person moves at a time, the table names them itself.
  const unsaid = (t.lobby.racing || (t.frame.race && !t.frame.race.window)) && !own?.awaited;
  return [
    unsaid && busy.length > 0 && waitingNote("players", `Waiting for ${busy.join(", ")}.`),
    awaited.filter((person) => person.overdue).map(missed),
  ];
}

/** @param {Json} t */
function hostNote(t) {
  const { host, hosting } = t.lobby;
  const task = hostsTask(t);
  if (hosting || !task) return null;
  const who = host.name ? `${host.name}, the host,` : "the host";
  const soon = t.lobby.canTakeOver ? "." : ", so in a few seconds you can take over.";
  const away = host.here ? "" : ` The host is away${soon}`;
  return waitingNote("host", `Waiting for ${who} to ${task}.${away}`, takeOverButton(t));
}
