// A setting's file: one of those kept, an upload, and for a deck its cards to edit or print.

const ENCODINGS = [
  ["", "Unicode or Western European"],
  ["cp1250", "Central European (cp1250)"],
  ["cp1251", "Cyrillic (cp1251)"],
  ["cp1253", "Greek (cp1253)"],
  ["cp1254", "Turkish (cp1254)"],
  ["cp1255", "Hebrew (cp1255)"],
  ["cp1256", "Arabic (cp1256)"],
  ["cp1257", "Baltic (cp1257)"],
  ["mac_roman", "Older Mac (mac_roman)"],
  ["cp932", "Japanese (cp932)"],
  ["gbk", "Simplified Chinese (gbk)"],
  ["big5", "Traditional Chinese (big5)"],
  ["cp949", "Korean (cp949)"],
];

/** @param {Json} part @param {number} side @param {Json} file */
// biome-ignore lint/correctness/noUnusedVariables: setup.js calls it
function fileBox(part, side, file) {
  const draft = part.drafts[side];
  const { unread } = part.shown.settings[side];
  /** @type {Send} */
  const tell = (type, more, buffers) =>
    send(part, type, { side, option: file.name, ...more }, buffers);
  /** @param {Json} changes */
  const upload = (changes) => {
    draft.file = { ...draft.file, ...changes };
    const { bytes, ...how } = draft.file;
    tell("upload", how, [bytes]);
    part.paint();
  };
  /** @param {File} chosen */
  const take = async (chosen) => {
    const bytes = await readUpTo(chosen, part.shown.limits.file);
    upload({ name: chosen.name, bytes, encoding: "", sheet: "" });
  };
  /** @param {string} type @param {string} key */
  const choose = (type, key) => {
    draft.file = null;
    tell(type, { key });
  };
  const save = once(() => tell("save"));
  const unlist = once(() => choose("unlist", file.key));
  return h(
    ".file",
    { key: file.name },
    labelled(
      file.label,
      select(file.choices, file.key, (key) => choose("choose", key)),
    ),
    h(
      ".line",
      {},
      filePicker("Upload your own", ".csv,.tsv,.txt,.xlsx,.xls,.ods", take),
      button("Download it", save),
      file.listed && button("Take it off my list", unlist, { class: "cl-quiet" }),
      unread && button("Keep the one I had", () => choose("choose", file.key)),
    ),
    draft.file && file.cards.length > 0 && readAs(draft.file, upload),
    file.cards.length > 0 && cardEditor(file, tell),
  );
}

/** @param {Json} file @param {(changes: Json) => void} upload */
function readAs(file, upload) {
  if (!/\.(xlsx?|ods)$/i.test(file.name)) {
    const choice = select(ENCODINGS, file.encoding, (encoding) => upload({ encoding }));
    return labelled("Encoding of the file, if names look wrong", choice);
  }
  /** @param {Json} event */
  const onchange = (event) => upload({ sheet: event.target.value.trim() });
  const field = h("input.input", { value: file.sheet, onchange, onkeydown: commitOnEnter });
  return labelled("Sheet, if several hold a deck", field);
}

/** Enter would otherwise press Run. @param {Json} event */
function commitOnEnter(event) {
  if (event.key !== "Enter") return;
  event.preventDefault();
  event.target.dispatchEvent(new Event("change"));
}

/** @param {string} column */
const headed = (column) => column[0].toUpperCase() + column.slice(1).replaceAll("_", " ").trim();

/** @param {{ cards: Json[], columns: string[], left_out: string }} file @param {Send} tell */
function cardEditor({ cards, columns, left_out }, tell) {
  const edited = cards.filter(({ edited }) => edited.length > 0).length;
  const total = cards.reduce((sum, card) => sum + Number(card.cells.count), 0);
  /** @param {string} paper */
  const print = (paper) =>
    button(
      `Print on ${paper}`,
      once(() => tell("print", { paper })),
    );
  /** @param {Json} event */
  const keep = (event) => {
    event.preventDefault();
    tell("keep", { name: event.target.closest(".cl-line").querySelector("input").value });
  };
  /** @param {Json} event */
  const onkeydown = (event) => event.key === "Enter" && keep(event);
  const name = h("input.input.deck-name", { maxlength: 60, onkeydown });
  const headings = ["Card", ...columns.map(headed)].map((x) => h("th", { scope: "col" }, x));
  const rows = cards.map((card) => cardRow(card, columns, tell));
  return h(
    "details.cards",
    {},
    h(
      "summary",
      {},
      `Edit or print its ${count(total)} cards`,
      left_out && `, of which ${left_out}`,
      edited > 0 && h("b", {}, ` (${edited} edited)`),
    ),
    h(
      ".line",
      {},
      print("A4"),
      print("Letter"),
      edited > 0 && button("Undo my edits", () => tell("undo_edits")),
    ),
    h(".line", {}, labelled("Name for this deck", name), button("Keep it", keep)),
    h(".rows", {}, h("table", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, rows))),
  );
}

/** @param {Json} card @param {string[]} columns @param {Send} tell */
function cardRow(card, columns, tell) {
  /** @param {string} column */
  const cell = (column) => {
    const value = card.cells[column];
    const numeric = typeof value === "number";
    /** @param {Json} event */
    const onchange = ({ target }) => {
      if (numeric) target.value ||= value; // an emptied number goes back to what it held
      tell("edit", {
        card: card.code,
        column,
        cell: numeric ? Number(target.value) : target.value,
      });
    };
    const field = h("input.input", {
      type: numeric ? "number" : "text",
      step: "any",
      value: numeric ? value : String(value),
      "aria-label": `${headed(column)} of ${card.name}`,
      onchange,
      onkeydown: commitOnEnter,
    });
    return h("td", { "data-differs": card.edited.includes(column) }, value !== undefined && field);
  };
  const note = card.note && h("span.soft", {}, ` ${card.note}`);
  return h("tr", { key: card.code }, h("th", { scope: "row" }, card.name, note), columns.map(cell));
}
