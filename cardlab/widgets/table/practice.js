// Learning from My games: a finished game's summary, error rates, and slips set again as puzzles.
// biome-ignore-all lint/correctness/noUnusedVariables: the files joined with this one call it

/** @param {Json} t @param {string} [key] */
function practise(t, key) {
  t.root.querySelector("dialog")?.close();
  t.send("practise", { key });
}

/** @param {Json} t */
function summaryBox(t) {
  const { summary } = t.frame;
  const told = summary === "…" ? "Going through your moves…" : suited(summary);
  return h(".box", { key: "summary" }, h("b", {}, "How it went"), h("p.summary", {}, told));
}

/** @param {Json} t */
function practiceNote(t) {
  const close = button("Close", () => t.send("stop_practising"));
  return h(".trial", { role: "status" }, h("span", {}, t.frame.practising), close);
}

/** @param {Json} t */
function puzzleWords(t) {
  const { played, checking, move, right, best, exact, cost, better, why, helped } = t.frame.puzzle;
  const bold = (/** @type {string} */ words) => h("b", {}, words);
  if (checking) return "Checking…";
  if (right) {
    const again = helped ? " As you had help, it will come again in another round." : "";
    const counted = best ? "is a best move" : "is very nearly the best";
    const estimated = best ? "comes out on top" : "cannot be told from the best";
    const told = `${quoted(move)} ${exact ? counted : estimated}. ${sentence(why)}${again}`;
    return [bold(helped ? "Right, with help. " : "Right. "), told];
  }
  if (!move) return [bold("Practise. "), `Here you chose ${quoted(played)}. Find a better move.`];
  const costs = `${quoted(move)} ${cost === null ? "loses the game" : `costs ${change(t, cost).slice(1)}`}.`;
  if (!better) return [bold("Not that one. "), `${costs} Try another.`];
  return [bold(`Better: ${quoted(better)}. `), `${sentence(why)} ${costs}`];
}

/** @param {Json} t */
function puzzleBanner(t) {
  const { left, right, better, checking } = t.frame.puzzle;
  const settled = right || better;
  const next = once(() => t.send("next_puzzle"));
  const label = settled ? (left ? "Next puzzle" : "Go on") : "Skip";
  return h(
    ".trial.puzzle",
    {},
    h("span", { role: "status" }, puzzleWords(t)),
    h(
      ".line",
      {},
      !settled && button("Show me", () => t.play("answer"), { disabled: checking }),
      button(label, next, { key: "next", class: settled && "cl-primary" }),
      button("Stop", () => t.send("stop_practising")),
    ),
  );
}

/** @param {Json} history */
function errorChart({ rates, first, unit, told }) {
  const [width, height, left, bottom] = [420, 130, 44, 24];
  const sorted = [...rates].sort((a, b) => a - b);
  // One game that was thrown away would flatten the rest, so it is drawn hollow at the top.
  const top = 1.1 * Math.min(sorted.at(-1), 6 * sorted[sorted.length >> 1] || Infinity) || 1;
  /** @param {number} place */
  const x = (place) => left + ((width - left) * (place + 0.5)) / rates.length;
  /** @param {number} rate */
  const y = (rate) => height - bottom - ((height - bottom - 8) * Math.min(rate, top)) / top;
  /** @param {number} rate @param {number} place */
  const dot = (rate, place) =>
    h(
      "circle.dot",
      { cx: x(place), cy: y(rate), r: 3.5, class: rate > top && "cl-hollow" },
      h("title", {}, `Game ${first + place}: ${Number(rate.toPrecision(2))} ${unit} a choice`),
    );
  /** @param {number} rate @param {number} place */
  const point = (rate, place) => `${x(place)} ${y(rate)}`;
  const label = `Games ${first} to ${first + rates.length - 1}: ${unit} lost a choice. Lower is better.`;
  return h(
    "svg.chart",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": told },
    ticks(0, top).map((rate) => gridLine(left, width, y(rate), rate)),
    h("path.trend", { d: `M${rates.map(point).join("L")}` }),
    rates.map(dot),
    h("text", { x: (width + left) / 2, y: height - 5, "text-anchor": "middle" }, label),
  );
}

/** @param {Json} t */
function progressSection(t) {
  const { history, slips: left, unreviewed, penalised, working } = t.progress ?? {};
  if (!t.progress?.games?.length) return false;
  const games = `${unreviewed} ${unreviewed === 1 ? "game" : "games"}`;
  const review = () => t.send("progress", { review: true });
  /** @param {Json} one */
  const chart = (one) =>
    h(
      ".history",
      { key: one.title },
      h("b", {}, one.title),
      h(".soft", {}, one.told),
      one.rates.length > 1 && errorChart(one),
    );
  return h(
    "section.progress-made",
    { key: "progress" },
    h("h3", {}, "Your error rate"),
    history.map(chart),
    h(
      ".soft",
      {},
      "Games with help are left out: a hint, an undo, or a deal that you had seen before. ",
      penalised > 0 && "So are lost games that are scored in turns.",
    ),
    h(
      ".line",
      {},
      button(
        left ? `Practise (${left} ${left === 1 ? "slip" : "slips"})` : "Practise",
        () => practise(t),
        {
          class: "cl-primary",
          disabled: !left && !unreviewed,
        },
      ),
      unreviewed > 0 &&
        button(working ? `Adding ${games}…` : `Add ${games} to this`, review, {
          disabled: working,
        }),
    ),
  );
}
