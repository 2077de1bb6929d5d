// An exported site's table. Its Python runs in this browser, which keeps the store's rows too.
import { beside } from "./make.js";
import * as python from "./python.js";

const NAME = `cardlab ${new URL(beside("..")).pathname}`;
const UNKEPT = "This browser will not keep your games, so download any that you want.";
const tabs = new BroadcastChannel(NAME);

/** @param {string} words */
function complain(words) {
  Object.assign(document.getElementById("trouble") ?? {}, { textContent: words, hidden: false });
}

/** @param {Json} pending a request or a transaction @param {string} event */
const settled = (pending, event) =>
  new Promise((done, fail) => {
    pending.addEventListener(event, () => done(pending.result));
    pending.onerror = pending.onabort = fail;
  });

async function openRows() {
  const opening = indexedDB.open(NAME);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore("rows");
    opening.result.createObjectStore("about");
  };
  return /** @type {IDBDatabase} */ (await settled(opening, "success"));
}

/** @param {IDBDatabase} database */
async function readRows(database) {
  const all = database.transaction(["rows", "about"]);
  const [rows, format] = [all.objectStore("rows").getAll(), all.objectStore("about").get("format")];
  await settled(all, "complete");
  return { rows: rows.result, format: format.result };
}

/** @param {IDBDatabase} database @param {{ rows: Json[][], format: number }} news */
async function writeRows(database, { rows, format }) {
  const all = database.transaction(["rows", "about"], "readwrite");
  all.objectStore("about").put(format, "format");
  for (const row of rows) {
    if (row[4] === null) all.objectStore("rows").delete(row.slice(0, 2));
    else all.objectStore("rows").put(row, row.slice(0, 2));
  }
  await settled(all, "complete");
  tabs.postMessage(rows);
}

python.loading.addEventListener("change", (/** @type {Json} */ { detail }) => {
  const bar = /** @type {HTMLProgressElement} */ (document.querySelector(".site-wait progress"));
  if (detail?.share) bar.value = detail.share;
  else bar.removeAttribute("value");
});

const { remoteModel, showTable } = await import(beside("table.js"));
const database = openRows();
await python.start().catch(() => {}); // first, so that the rows are as late as can be
/** @type {Json[]} */
const missed = [];
tabs.onmessage = (/** @type {MessageEvent} */ { data }) => missed.push(...data);
const kept = await database.then(readRows).catch(() => {
  complain(UNKEPT);
  return { rows: [] };
});
let [turn, isShown] = [Promise.resolve(), false];
const model = remoteModel({ local: true, connections: 1 }, (/** @type {object} */ message) =>
  python.tell(table, "click", { message }),
);
const table = python.ask("play", kept, (news) => {
  // A move is shown only once it is kept.
  turn = turn.then(async () => {
    if (news.rows) await database.then((x) => writeRows(x, news)).catch(() => complain(UNKEPT));
    if (news.mistake) {
      complain(`${news.mistake[0]} Reload the page to carry on.`);
      document.body.dataset.state = "lost";
    }
    if (news.parts) model.take(news.parts);
    if (news.parts && !isShown) showTable(model);
    isShown ||= Boolean(news.parts);
  });
});
python.tell(table, "rows", { rows: missed });
tabs.onmessage = (/** @type {MessageEvent} */ { data }) =>
  python.tell(table, "rows", { rows: data });
addEventListener("pageshow", (event) => event.persisted && location.reload());
