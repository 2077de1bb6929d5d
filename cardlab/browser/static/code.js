// The page for writing a bot.
import { Bench } from "./bench.js";
import { draftAt } from "./drafts.js";
import { make, makeButton } from "./make.js";
import * as python from "./python.js";
import { counted, inWords, resultTables } from "./results.js";

const STARTER = `def bot(view, rng):
    """Return one of view.moves()."""
    moves = view.moves()
    return rng.choice(moves)
`;

/** @param {string} id @returns {Json} */
const part = (id) => document.getElementById(id);

const picker = part("game");
const asked = new URLSearchParams(location.search).get("game");
if (asked) picker.value = asked;
if (!picker.value) {
  picker.selectedIndex = 0;
  part("handed").textContent = `There is no game called ${asked} here.`;
}
const game = picker.value;
picker.onchange = () => location.assign(`?game=${encodeURIComponent(picker.value)}`);
addEventListener("pageshow", () => {
  picker.value = game; // after Back, it would name the game that was left for
});

const draft = draftAt(`code/${game}`, STARTER);
const bench = new Bench(draft, simulate);
part("bench").append(bench.element);
part("table-place").append(bench.tablePlace);

let played = ""; // the code that was last seen to play

async function simulate() {
  if (!(await bench.clear())) return;
  const [form, code] = [new FormData(part("race")), draft.text];
  const deals = String(form.get("deals"));
  const fields = {
    game,
    code,
    deals,
    games: Number(form.get("games")),
    rivals: form.getAll("rivals"),
  };
  /** @type {Json} */
  let latest = null;
  draft.keep(code);
  part("results").replaceChildren();
  part("losses").replaceChildren();
  bench.say("Playing…");
  bench.ask("simulate", fields, ({ report, done, stopped, mistake }) => {
    if (report) {
      [latest, played] = [report, code];
      part("results").replaceChildren(...resultTables(report));
      showLosses(report.losses);
    }
    if (mistake) played = "";
    if (!done || mistake) return;
    if (stopped)
      return bench.say(`Stopped${latest ? `, after ${counted(latest.games)} games` : ""}.`);
    const { title, rate, lines } = latest.measures.at(-1);
    const result = `${title}: ${inWords(lines[0].mean, rate).join(" ")}, in ${counted(latest.games)} games`;
    bench.say(`${result}.`);
    draft.keep(code, `${result} of set ${deals}`);
  });
}

let shownLosses = "";

/** @param {Json[]} losses */
function showLosses(losses) {
  if (part("losses").firstChild && shownLosses === JSON.stringify(losses)) return;
  shownLosses = JSON.stringify(losses);
  /** @param {Json} loss */
  const opener = ({ deal, seat, saved, lost }) =>
    makeButton(
      `Deal ${deal}${seat ? `, seat ${seat + 1}` : ""}${lost ? "" : " (won)"}`,
      async () => {
        if (await bench.closeTable()) bench.ask("replay", { saved, seat });
      },
    );
  const which = losses.every(({ lost }) => lost) ? "a game that it lost" : "one of its worst games";
  const words = `Open ${which}, at the move that the coach says cost most.`;
  const row = make("div", { className: "cl-line" }, losses.map(opener));
  part("losses").replaceChildren(...(losses.length > 0 ? [make("p", {}, words), row] : []));
}

/** @param {boolean} against */
async function seat(against) {
  if (!(await bench.clear())) return;
  draft.keep(draft.text);
  bench.ask("seat", { game, code: draft.text, against });
}

/** @param {Event} [event] */
function look(event) {
  event?.preventDefault();
  const { deal, move } = part("look").elements;
  python.ask("look", { game, deal: deal.value, at: move.value - 1 }, (news) => {
    if (news.stopped) return look();
    if (news.mistake)
      return part("seen").replaceChildren(
        make("p", { className: "cl-error" }, String(news.mistake[0])),
      );
    move.value = news.at + 1;
    part("against").hidden = news.players === 1;
    const src = `data:image/svg+xml,${encodeURIComponent(news.picture)}`;
    /** @param {string[]} field */
    const entry = ([name, value]) => [make("dt", {}, String(name)), make("dd", {}, String(value))];
    part("seen").replaceChildren(
      make("img", { src, alt: "The table, as the bot sees it" }),
      make("dl", {}, news.fields.flatMap(entry)),
    );
  });
}

function save() {
  const href = URL.createObjectURL(new Blob([draft.text], { type: "text/x-python" }));
  make("a", { href, download: "bot.py" }).click();
}

async function handIn() {
  const { text } = draft;
  part("handed").textContent = "Handing in…";
  const { news, trouble } = await draft.ask("hand_in", { text });
  const doubt =
    text === played ? "" : " It has not played here as it is now, so check it with Run.";
  part("handed").textContent = trouble ? `It was not handed in. ${trouble}` : news + doubt;
  draft.keep(text);
}

part("race").onsubmit = (/** @type {Event} */ event) => event.preventDefault();
part("look").onsubmit = look;
await draft.loaded;
part("download").onclick = save;
part("hand-in")?.addEventListener("click", handIn);
if (await bench.ready) {
  part("watch").onclick = () => seat(false);
  part("against").onclick = () => seat(true);
  look();
}
document.body.dataset.state = "ready";
