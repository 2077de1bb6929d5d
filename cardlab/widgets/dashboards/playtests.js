// The designer's playtests: each one's link, its figures, and its players' comments.

/** @param {Json} part */
function playtests(part) {
  /** @type {Json[]} */
  const kept = part.kept;
  if (!kept.length) return [trouble(part.error)];
  const items = kept.map((one) => playtestItem(part, one));
  return [
    h(
      "section.tile.playtests",
      { "aria-label": "Playtests" },
      h("h2", {}, "Playtests"),
      trouble(part.error),
      items,
    ),
  ];
}

/** @param {Json} part @param {Json} one */
function playtestItem(part, { key, name, link, games }) {
  const isOpen = key === part.shown.key;
  const sure = part.ending === key;
  const end = once(() => {
    part.ending = key;
    if (sure) part.send("end", { key });
    part.paint();
  });
  const open = once(() => part.send("open", { key }));
  return h(
    ".playtest-item",
    { key },
    h(
      ".line",
      {},
      h("h3", {}, name),
      h("span.soft", {}, `${count(games)} game${games === 1 ? "" : "s"}`),
      button(isOpen ? "Look for new games" : "Show", open, { key: "open" }),
      button(sure ? "End it, and delete its results" : "End", end, {
        key: "end",
        class: "cl-quiet",
      }),
    ),
    isOpen && playtestLinks(link),
    isOpen && playtestResults(part.shown),
  );
}

/** @param {string} link */
function playtestLinks(link) {
  if (!location.pathname.includes("/voila/render/")) {
    return h("p", {}, "To send a link to this version, open the dashboard with cardlab serve.");
  }
  const href = new URL(`play.ipynb${link}`, location.href).href;
  /** @param {Json} event */
  const onfocus = (event) => event.target.select();
  return h(
    ".line.playtest-links",
    {},
    h("a.button.primary", { href, target: "_blank" }, "Open the table"),
    h("a.button", { href: `${href}#room`, target: "_blank" }, "Open a room"),
    labelled("A link to send", h("input.input", { readonly: true, value: href, onfocus })),
  );
}

/** @param {{ rows?: string[][], games: Json[], bot: string, done: boolean, left_out: number }} shown */
function playtestResults({ rows, games, bot, done, left_out }) {
  if (!rows) return h("p.soft", {}, "Reading the games…");
  const names = ["Figure", "With people", done ? `Only ${bot} bots` : "The bots are playing…"];
  const head = names.map((name) => h("th", { scope: "col" }, name));
  const body = rows.map(([name, ...cells]) =>
    h("tr", {}, h("th", { scope: "row" }, name), cells.map(figureCell)),
  );
  const table = h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
  return [
    h("ul.playtest-games", {}, games.map(playtestGame)),
    h(".rows", { tabindex: 0, role: "region", "aria-label": "People beside bots" }, table),
    h(
      "p.soft",
      {},
      "Ranges are 95% intervals. A game with people counts every seat, any bots included.",
      left_out > 0 && ` Left out: ${left_out} that had more seats or earlier rules.`,
    ),
  ];
}

/** @param {{ at: number, result: string, moves: number, helped: boolean, comments: string[] }} game */
function playtestGame({ at, result, moves, helped, comments }) {
  const when = new Date(1000 * at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return h(
    "li",
    {},
    `${result}, in ${count(moves)} moves`,
    h("span.soft", {}, ` · ${when}`, helped && " · with the coach or an undo"),
    comments.map((comment) => h("blockquote", {}, comment)),
  );
}

/** @param {Json} part */
function playtestsDrawn(part) {
  if (part.shown.begun && part.shown.begun !== part.begun) bringUp(part.root);
  part.begun = part.shown.begun ?? part.begun;
}

export default mountPart(["kept", "shown"], playtests, playtestsDrawn);
