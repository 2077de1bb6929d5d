// My games: rooms with friends, and games to resume or review.
// biome-ignore-all lint/correctness/noUnusedVariables: the files joined with this one call it

/** @param {Json} t */
function openShelf(t) {
  t.send("list", { pages: 1 });
  t.send("progress");
  t.set({ dialog: "shelf", error: "", pages: 1, doomed: null });
}

/** @param {Json} t */
async function invite(t) {
  const { error } = await t.ask("invite");
  if (!error) location.assign(`${t.model.get("base")}room/${t.model.get("invited")}`);
}

/** @param {Json} game */
function gameFacts(game) {
  const options = [...new URLSearchParams(game.setup)].filter(([name]) => name !== "game");
  const when = new Date(1000 * game.played).toLocaleString("en-GB", {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return [
    game.end?.headline,
    game.helped && "with help",
    `${game.moves} ${game.moves === 1 ? "move" : "moves"}`,
    game.names.length > 1 && game.names.join(", "),
    game.grade && `winnable, ${game.grade}`,
    ...options.map(([name, value]) => `${name.replaceAll("_", " ")} ${value}`),
    when,
  ];
}

/** @param {Json} t @param {Json} game */
function gameRow(t, game) {
  const { key } = game;
  const title = `${game.title}, ${game.seed ? `deal ${game.seed}` : "a set position"}`;
  const open = async () => {
    if ((await t.ask("take_down", { key })).error) return;
    t.root.querySelector("dialog")?.close();
    bringIntoView(t, game.end ? ".cl-review" : ".cl-felt");
  };
  const forget = once(() => {
    t.send("forget", { key, pages: t.pages });
    t.send("progress");
  });
  const buttons =
    t.doomed === key
      ? [button("Delete for good", forget), button("Keep", () => t.set({ doomed: null }))]
      : [
          button(game.end ? "Review" : "Resume", open, { class: "cl-primary" }),
          t.progress?.games?.includes(key) && button("Practise", () => practise(t, key)),
          button("Delete", () => t.set({ doomed: key })),
        ];
  return shelfRow(key, title, gameFacts(game).filter(Boolean).join(" · "), buttons);
}

/** @param {string} key @param {string} title @param {string} facts @param {unknown} buttons */
const shelfRow = (key, title, facts, buttons) =>
  h(
    "li.kept",
    { key },
    h(".what", {}, h("b", {}, title), h(".soft", {}, facts)),
    h(".line", {}, buttons),
  );

/** @param {Json} t */
function clearing(t) {
  const { games, cleared } = t.about.crowded;
  const base = t.model.get("base");
  const clear = once(() => {
    t.send("clear_oldest", { pages: t.pages });
    t.send("progress");
    t.set({ doomed: null });
  });
  const buttons =
    t.doomed === "oldest"
      ? [button("Delete for good", clear), button("Keep", () => t.set({ doomed: null }))]
      : [
          base && h("a.button", { href: `${base}me/work.json`, download: "" }, "Download my work"),
          button(`Delete the oldest ${cleared}`, () => t.set({ doomed: "oldest" })),
        ];
  const title = `You have ${games.toLocaleString("en-GB")} games`;
  const facts = "A deleted game no longer counts in your results. Marks for a class stay.";
  return shelfRow("oldest", title, facts, buttons);
}

/** @param {Json} t */
function shelfPage(t) {
  /** @type {{ games?: Json[], rooms?: Json[], more?: number }} */
  const { games = [], rooms = [], more = 0 } = t.shelf ?? {};
  const base = t.model.get("base");
  /** @param {string} title @param {object[]} rows */
  const section = (title, rows) =>
    rows.length > 0 && h("section", { key: title }, h("h3", {}, title), h("ul.shelf", {}, rows));
  /** @param {boolean} over */
  const rows = (over) => games.filter((x) => Boolean(x.end) === over).map((x) => gameRow(t, x));
  /** @param {Json} room */
  const roomRow = ({ code, title, names }) =>
    shelfRow(code, `${title}, room ${spelled(code)}`, names.join(", "), [
      h("a.button", { href: `${base}room/${code}` }, "Go to the room"),
    ]);
  const further = () => t.send("list", { pages: ++t.pages });
  return [
    "My games",
    [
      t.error && h(".error", { role: "alert" }, t.error),
      t.shelf?.games && !games.length && h("p", {}, "Every game that you begin is kept here."),
      section("Clear old games", t.about.crowded ? [clearing(t)] : []),
      section("With friends", base ? rooms.map(roomRow) : []),
      section("Unfinished", rows(false)),
      progressSection(t),
      section("Finished", rows(true)),
      more > 0 && button(`Show more (${more} left)`, further),
      base && h("a", { href: `${base}room` }, "Join a room by its code"),
    ],
  ];
}
