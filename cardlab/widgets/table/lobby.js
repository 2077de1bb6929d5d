// Friends on their own devices: the lobby, and what it adds to the table once the game has begun.
// biome-ignore-all lint/correctness/noUnusedVariables: the files joined with this one call it

/** @param {string} code */
const spelled = (code) => `${code.slice(0, 4)} ${code.slice(4)}`;

/** @param {Json} t @returns {Json[]} */
const friends = (t) => t.lobby.people;

/** @param {Json} t */
function lobbyPage(t) {
  const { lobby, about } = t;
  const setup = lobby.setup ?? about;
  const rules = button("Rules", () => t.set({ dialog: "rules" }));
  const changed = setup.options.filter((/** @type {Json} */ x) => x.custom && x.name !== "players");
  /** @param {Json} option */
  const told = ({ label, kind, value, none }) =>
    `${label}: ${kind === "file" ? "the host's own" : (value ?? none)}`;
  const facts = [...changed.map(told), lobby.grade && `Winnable, ${lobby.grade}`].filter(Boolean);
  return h(
    ".lobby",
    { key: "lobby" },
    h(
      ".box",
      {},
      h(".line.heading", {}, h("h1", {}, setup.title), h(".line", {}, rules, wayOut(t))),
      h(".soft", {}, lobby.racing && "A race: everyone plays the same deal. ", facts.join(" · ")),
      !friends(t).some((x) => x.you && x.playing) && nameForm(t),
      h(".error", { role: "alert" }, t.dialog ? "" : t.error),
      lobby.ended &&
        h(".soft", {}, "The host ended the last game. Its players have it under My games."),
      lobby.phase === "gathering" ? [seatList(t), startLine(t)] : [standings(t), raceLine(t)],
      waitingNotes(t),
      setup.notice && h(".soft", {}, setup.notice),
    ),
    invitationBox(t),
  );
}

/** @param {Json} t */
function nameForm(t) {
  const { name, phase } = t.lobby;
  const started = phase !== "gathering";
  /** @param {SubmitEvent} event */
  const join = (event) => {
    event.preventDefault();
    t.send("join", { name: typedName(t) });
  };
  const most = t.about.limits.name;
  const input = h("input.input", { name: "guest", maxlength: most, autocomplete: "nickname" });
  if (name) {
    const leave = button("Give up my seat", () => t.send("remove", { name }));
    const told = started ? `You will join the next game, as ${name}.` : `You are in, as ${name}.`;
    return h(".line", { key: "joined", role: "status" }, told, leave);
  }
  return h(
    "form.line.joining",
    { onsubmit: join },
    h("label.field", {}, "Your name", input),
    h("button.button.primary", { type: "submit" }, "Join"),
    underWay(t) &&
      h(".soft", {}, "This game has begun, so you are watching. Join to play the next."),
  );
}

/** @param {Json} t @returns {string} */
const typedName = (t) => t.root.querySelector("[name=guest]")?.value ?? "";

/** @param {Json} person */
function nameTag({ name, you, host, here, replaced }) {
  const notes = [you && "you", host && "host", !here && "away", replaced && "a bot is playing"];
  return h(
    ".what",
    {},
    h("b", {}, name),
    " ",
    h("span.soft", {}, notes.filter(Boolean).join(", ")),
  );
}

/** @param {Json} t */
function seatList(t) {
  const { hosting, teams, bot, racing, name } = t.lobby;
  /** @param {number} seat */
  const personIn = (seat) => friends(t).find((person) => person.seat === seat);
  /** @param {string} label @param {string} about @param {string} type @param {object} message */
  const order = (label, about, type, message) =>
    button(
      label,
      once(() => t.send(type, message)),
      { "aria-label": `${label}: ${about}` },
    );
  const rows = Array.from({ length: racing ? friends(t).length : teams.length }, (_, seat) => {
    const person = personIn(seat);
    const who = person?.name;
    /** @type {number[]} */
    const partners = (teams[seat] ?? []).filter((/** @type {number} */ other) => other !== seat);
    const named = partners.map((other) => personIn(other)?.name ?? `the bot in seat ${other + 1}`);
    return h(
      "li.kept",
      { key: who ?? seat },
      h("span.number", {}, seat + 1),
      h(
        ".what",
        {},
        person ? nameTag(person) : h(".soft", {}, `A bot (${bot}), unless someone sits here`),
        named.length > 0 && h(".soft", {}, `Partner: ${named.join(", ")}`),
      ),
      !person && name && order("Sit here", `seat ${seat + 1}`, "sit", { name, seat }),
      hosting &&
        who &&
        !racing &&
        seat > 0 &&
        order("Move up", who, "sit", { name: who, seat: seat - 1 }),
      hosting && who && !person.you && order("Remove", who, "remove", { name: who }),
    );
  });
  return h("ol.shelf", { "aria-label": "Seats" }, rows);
}

/** @param {Json} t */
function startLine(t) {
  const { hosting, coach, name } = t.lobby;
  if (!hosting) return h(".soft", {}, `The coach is ${coach ? "on for all" : "off"}.`);
  const start = once(() => t.send("start", { name: typedName(t).trim() }));
  const draft = { options: {}, bot: t.lobby.bot, grade: t.lobby.grade };
  return [
    h(
      ".line",
      {},
      button("Start", start, { class: friends(t).length > 0 && "cl-primary" }),
      button("Set up", () => t.set({ dialog: "party", error: "", draft })),
      coachSwitch(t),
    ),
    !name && h(".soft", {}, "If you start without giving a name, you watch and do not play."),
  ];
}

/** For those who watch a race, and so have no table. @param {Json} t */
function raceLine(t) {
  if (underWay(t)) return h(".line", {}, pauseForAll(t), hostButtons(t));
  return h(".line", {}, h("b", {}, raceResult(t)), rematchButtons(t));
}

/** @param {Json} t */
function coachSwitch(t) {
  /** @param {{ target: HTMLInputElement }} event */
  const onchange = ({ target }) => t.send("coach", { on: target.checked });
  const box = h("input", { type: "checkbox", checked: t.lobby.coach, onchange });
  return h("label.line", {}, box, "Coach on for all");
}

/** @param {Json} t */
function invitationBox(t) {
  const { link, qr, token } = t.invitation;
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  /** @param {{ target: HTMLInputElement }} event */
  const onfocus = ({ target }) => target.select();
  const copy = () => {
    t.root.querySelector(".cl-invitation input").select();
    t.set({ copied: document.execCommand("copy") }); // the clipboard's own API needs HTTPS
  };
  return h(
    ".box.invitation",
    {},
    h("b", {}, "Invite friends"),
    h(".qr", { role: "img", "aria-label": "The link as a QR code", html: qr }),
    h(".soft", {}, `Or they go to ${link.replace(/^\w+:\/\/|\/\w+$/g, "")} and type`),
    h(".code", {}, spelled(t.lobby.code)),
    h(
      ".line",
      {},
      h("input.input", { readonly: true, value: link, "aria-label": "Link", onfocus }),
      button(t.copied ? "Copied" : "Copy", copy, { key: "copy" }),
    ),
    token &&
      h(
        ".soft",
        {},
        "Tell them this site's token too, since the link leaves it out. It follows “token=” in ",
        "the address that cardlab serve printed.",
      ),
    local &&
      h(
        ".soft",
        {},
        "This address works on this computer only. For other devices, run cardlab serve ",
        "--host 0.0.0.0 and open the address that it prints.",
      ),
  );
}

/** @param {Json} t */
function partyForm(t) {
  const { draft } = t;
  const { title, options, bots, grades, limits } = t.lobby.setup;
  const changed = () => t.set({});
  /** @param {string} label @param {string} name @param {string[][]} choices */
  const menu = (label, name, choices) =>
    h(
      "label.field",
      {},
      label,
      select(choices, draft[name], (value) => t.set({ draft: { ...draft, [name]: value } })),
    );
  /** @param {SubmitEvent} event */
  const submit = async (event) => {
    event.preventDefault();
    const { file, ...message } = draft;
    const { error } = await t.ask("set_up", message, file ? [file.bytes.slice(0)] : []);
    if (!error) t.root.querySelector("dialog")?.close();
  };
  /** @param {string} option */
  const saveFile = (option) => t.send("save", { option });
  const kinds = grades.map((/** @type {string} */ grade) => [grade, `Winnable, ${grade}`]);
  const levels = bots.map((/** @type {string} */ bot) => [bot, bot]);
  return [
    `Set up ${title}`,
    h(
      "form.setup",
      { onsubmit: submit },
      h(
        ".fields",
        {},
        optionFields(options, draft, {
          changed,
          saveFile,
          mostBytes: limits.file,
          kept: t.lobby.decks,
        }),
        kinds.length > 0 && menu("Kind of deal", "grade", [["", "Any deal"], ...kinds]),
        menu("Bots", "bot", levels),
      ),
      h(".error", { role: "alert" }, t.error),
      h("button.button.primary", { type: "submit" }, "Done"),
    ),
  ];
}

/** @param {Json} t */
function standings(t) {
  /** @param {Json} counter */
  const told = ({ label, value, of }) => `${label} ${value}${of ? ` of ${of}` : ""}`;
  /** @param {Json} person */
  const row = (person) =>
    h(
      "li.kept",
      { key: person.name },
      person.rank && h("span.number", {}, person.rank),
      nameTag(person),
      !person.playing && h("span.soft", {}, "plays the next game"),
      person.progress &&
        h(
          "span.soft",
          {},
          person.progress.slice(0, 2).map(told).join(", "),
          person.end && (person.end.won || person.end.unbeaten ? ": finished" : ": lost"),
        ),
    );
  const ranked = friends(t).toSorted((a, b) => (a.rank ?? 9) - (b.rank ?? 9));
  return h("ol.shelf", { "aria-label": "Players" }, ranked.map(row));
}

/** @param {Json} t */
function raceResult(t) {
  const first = friends(t).find((person) => person.rank === 1);
  return first ? `${first.name} came first` : "The others are still playing";
}

/** @param {Json} t */
function friendsBox(t) {
  const { code, watching } = t.lobby;
  const over = !underWay(t);
  return h(
    ".box.friends",
    {},
    h(
      ".line.heading",
      {},
      h("b", {}, `Room ${spelled(code)}`),
      watching > 0 && h("span.soft", {}, `${watching} watching`),
    ),
    standings(t),
    t.frame.viewer === null && nameForm(t),
    h(".line", {}, hostButtons(t), ownSeatButton(t), wayOut(t)),
    over &&
      h(
        ".line",
        {},
        h("span.soft", {}, `Deal ${t.about.seed}`),
        button("Download", () => t.send("save")),
      ),
    over && (!t.frame.end || t.frame.trial) && h(".line", {}, rematchButtons(t)),
    over && t.frame.viewer !== null && h(".soft", {}, "This game is now under My games."),
  );
}
