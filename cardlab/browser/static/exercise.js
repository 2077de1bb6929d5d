// A lesson's coding exercise. The browser judges the code, and the kernel keeps the verdict.
import { Bench } from "./bench.js";
import { draftAt } from "./drafts.js";
import { beside, make } from "./make.js";

document.head.append(make("link", { rel: "stylesheet", href: beside("code.css") }));

/** @param {Model} model @param {HTMLElement} root @param {Send} send */
export function showExercise(model, root, send) {
  const { place, starter, check, cells } = model.get("exercise");
  const draft = draftAt(place, starter);
  const bench = new Bench(draft, run);
  let [line, waitsFor] = [0, 0];

  /** An earlier exercise's code is as the reader has it now. @param {Json} cell */
  async function asTyped({ source, exercise, place }) {
    const typed = place && draftAt(place, source);
    await typed?.loaded;
    return { source: typed ? typed.text : source, exercise };
  }

  async function run() {
    const before = await Promise.all(cells.map(asTyped));
    if (!(await bench.clear())) return;
    const code = draft.text;
    waitsFor = 0;
    draft.keep(code);
    bench.say("Running…");
    let isJudged = false;
    bench.ask("check", { cells: before, code, check }, ({ verdict, stopped }) => {
      if (stopped && !isJudged) bench.say("Stopped.");
      if (!verdict) return;
      [isJudged, line, waitsFor] = [true, verdict.line, Math.random()];
      bench.say("Checked. Waiting for the server to keep the result…");
      send("judged", { code, right: verdict.right, remark: verdict.remark, ticket: waitsFor });
    });
  }

  root.append(bench.element, bench.tablePlace);
  const kept = () => model.get("verdict");
  bench.say(kept().words, kept().mood);
  return () => {
    if (waitsFor && model.get("error"))
      bench.say(`This was not kept, so run it again. ${model.get("error")}`, "bad");
    else if (waitsFor && kept().ticket === waitsFor) bench.say(kept().words, kept().mood, line);
  };
}
