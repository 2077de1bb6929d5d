// A study's figures, and what can be done with a run that is shown.

/** @param {Json} part @param {Json} study */
// biome-ignore lint/correctness/noUnusedVariables: report.js calls it
function studyFigures(part, study) {
  /** @type {{ verdict: string, columns: string[], rows: string[][], notes: string[] }} */
  const { verdict, columns, rows, notes } = study;
  const head = h(
    "tr",
    {},
    columns.map((name) => h("th", { scope: "col" }, name)),
  );
  const body = rows.map(([name, ...cells]) =>
    h("tr", {}, h("th", { scope: "row" }, name), cells.map(figureCell)),
  );
  const table = h("table", {}, h("thead", {}, head), h("tbody", {}, body));
  const download = button(
    study.download,
    once(() => part.send("download")),
    { class: "cl-primary" },
  );
  return h(
    ".tile.study-figures",
    {},
    h(".head", {}, h("h3", {}, verdict || "The figures"), download),
    h(".rows", { tabindex: 0, role: "region", "aria-label": "The figures" }, table),
    notes.map((note) => h("p.soft", {}, note)),
  );
}

/** An interval goes under its value. @param {string} text */
function figureCell(text) {
  const [, value, interval, rest] = text.match(/^(.*?) \((.*)\)(.*)$/) ?? ["", text];
  const clear = rest === " *";
  return h(
    "td",
    { class: clear && "cl-winner" },
    value,
    clear && rest,
    interval && h("div.soft", {}, interval, !clear && rest),
  );
}

/** @param {Json} part */
// biome-ignore lint/correctness/noUnusedVariables: report.js calls it
function runNotices(part) {
  const { stale, running, done, unkept } = part.shown;
  /** @param {string} words @param {string} label @param {string} type */
  const notice = (words, label, type) =>
    h(
      ".notice",
      { key: type },
      h("p", {}, words),
      button(
        label,
        once(() => part.send(type)),
      ),
    );
  return [
    stale &&
      notice(
        "These results are of an earlier setup, not of the one above.",
        "Bring that setup back",
        "bring_back",
      ),
    !running && !done && notice("This run has games left to play.", "Carry on", "carry_on"),
    trouble(unkept),
  ];
}
