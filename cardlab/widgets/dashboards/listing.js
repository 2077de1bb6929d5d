// The games of a run. Python sorts and pages them, so only a few rows are ever here.

function listing(part) {
  const { columns, rows, picks } = part.shown;
  if (!rows) return [];
  const two = Object.keys(picks).length > 1;
  const watch = (label, id, props) =>
    button(label, once(() => part.send("watch", { id })), { disabled: id === null, "data-watched": id === part.watched.id, ...props });
  return [
    h("section.tile.listing", { "aria-label": "The games" },
      h(".head", {}, h("h2", {}, "Watch any game"), button("Download the CSV", once(() => part.send("download")))),
      h(".picks", {}, Object.entries(picks).map(([letter, notable]) =>
        h(".line", { role: "group", "aria-label": two ? `Games of setting ${letter}` : "Games worth a look" },
          two && letterOf(letter), notable.map(([label, id]) => watch(label, id))))),
      h(".rows", {}, h("table", {},
        h("thead", {}, h("tr", {}, columns.map((column) => heading(part, column)), h("th", {}, h("span.unseen", {}, "Replay")))),
        h("tbody", {}, rows.map((row) => h("tr", { "data-watched": row.id === part.watched.id },
          columns.map(([name]) => h("td", { "data-column": name }, cell(row, name))),
          h("td", {}, watch("Watch", row.id, { class: "cl-quiet", "aria-label": `Watch ${nameOf(row, two)}` }))))))),
      pager(part)),
    trouble(part.error),
    "id" in part.watched && caption(part, two),
  ];
}

const nameOf = (row, two) => `game ${count(row.number)}${two ? ` of setting ${row.setting}` : ""}`;

function cell(row, name) {
  if (name === "setting") return letterOf(row.setting);
  if (name === "won") return h("span", { class: row.won && "cl-winner" }, row.won ? "won" : "not won");
  if (name === "number" || name === "decisions") return count(row[name]);
  return String(row[name]).replaceAll("_", " ");
}

function heading(part, [name, label]) {
  const { column, descending } = part.shown;
  const sorted = name === column;
  const onclick = () => part.send("list", { column: name, descending: sorted && !descending, page: 0 });
  return h("th", { scope: "col", "data-column": name, "aria-sort": sorted && (descending ? "descending" : "ascending") },
    h("button", { type: "button", onclick }, label));
}

function pager(part) {
  const { column, descending, page, pages } = part.shown;
  // These are not `disabled`, which would drop a keyboard's place at the last page.
  const turn = (label, to) => button(label, () => part.send("list", { column, descending, page: to }), { "aria-disabled": String(to < 0 || to >= pages) });
  return h(".line.pager", {},
    turn("Previous", page - 1), h("span.soft", { role: "status" }, `Page ${count(page + 1)} of ${count(pages)}`), turn("Next", page + 1));
}

function caption(part, two) {
  const row = part.watched;
  const putAway = () => {
    part.root.querySelector(".cl-picks button").focus();
    part.send("put_away");
  };
  return h(".head.caption", { tabindex: -1 },
    h("div", {},
      h("h2", {}, `Replay of ${nameOf(row, two)}`),
      h("p.soft", { role: "status" }, row.ready ? `Deal ${row.seed}. Undo and Redo go a move at a time.` : "Playing it again…")),
    button("Close the replay", putAway));
}

function showReplay(part) {
  const { id, ready } = part.watched;
  const caption = part.root.querySelector(".cl-caption");
  if (ready && part.raised !== id && part.root.contains(document.activeElement)) {
    caption.focus({ preventScroll: true });
    bringUp(caption);
  }
  part.raised = ready ? id : null;
}

export default mountPart(["shown", "watched"], listing, showReplay);
