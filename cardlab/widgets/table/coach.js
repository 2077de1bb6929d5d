// The hint, the explorer and the review.

const amount = (t, value) => (t.about.measure.is_chance ? `${Math.round(100 * value)}%` : value.toFixed(1));

// Close moves differ by less than a whole point, so an option's own value takes one more figure.
const finely = (t, value) => (t.about.measure.is_chance ? `${Number((100 * value).toFixed(1))}%` : value.toFixed(2));

// As in the review's columns, plus is good in every game, even where a lower score is better.
function change(t, value) {
  const { is_chance: chance, name } = t.about.measure;
  const tenths = Math.round(Math.abs(value) * (chance ? 1000 : 10)) / 10;
  const size = chance && tenths >= 10 ? Math.round(tenths) : tenths;
  return `${size ? (value < 0 ? "−" : "+") : ""}${size} ${name.endsWith("turns") ? "turn" : "point"}${size === 1 ? "" : "s"}`;
}

const sentence = (words) => (words ? `${words[0].toUpperCase()}${words.slice(1)}.` : "");

// A move's words may be an order, such as "end the turn", which needs quotes to stand in a sentence.
const quoted = (words) => `“${words[0].toUpperCase()}${words.slice(1)}”`;

const suited = (words) => words.split(/((?:10|[2-9AJQK])[♦♥])/).map((part, place) => (place % 2 ? h("span.red", {}, part) : part));

function ticks(low, high) {
  const rough = (high - low) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 2.5, 5, 10].find((factor) => power * factor >= rough * 0.999);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, place) => Number(((first + place) * step).toPrecision(6)));
}

const gridLine = (left, right, y, label) =>
  h("g", {}, h("line.grid", { x1: left, x2: right, y1: y, y2: y }), h("text", { x: left - 5, y: y + 4, "text-anchor": "end" }, label));

function range(t, values) {
  if (t.about.measure.is_chance) return [0, 1];
  const known = values.filter((value) => value !== null);
  return [Math.floor(Math.min(...known) - 0.3), Math.ceil(Math.max(...known) + 0.3)];
}

const working = (progress) => h(".progress", { role: "progressbar", "aria-label": "Working", "aria-valuenow": Math.round(100 * progress), class: progress >= 1 && "cl-done" },
  h("i", { style: `width:${100 * progress}%` }));

const worth = (t, row) => (row.value === t.about.penalty ? "a lost game" : row.exact ? `${finely(t, row.value)}, exact` : `${finely(t, row.value)} (${finely(t, row.low)} to ${finely(t, row.high)})`);

const hinted = (t) => t.advice.moves?.find((row) => row.move === t.advice.hint);

function hint(t) {
  const best = hinted(t);
  if (!best) return h(".hint", {}, "Thinking…");
  const settled = t.advice.progress >= 1;
  const value = settled ? ` ${sentence(`${t.about.measure.name}: ${worth(t, best)}`)}` : " Still thinking…";
  const why = sentence(best.why);
  return h(".hint", { role: "status", "aria-busy": String(t.advice.progress < 1) }, h("b", {}, `Hint: ${best.words}. `), why, value);
}

function explorer(t) {
  const { moves, more, odds, laterPlay, progress } = t.advice;
  const { name, higher_is_better: higher } = t.about.measure;
  const heading = h(".line.heading", {}, h("b", {}, "Your options"), h("span.soft", {}, `${name}${higher ? "" : ", fewer is better"}`));
  if (!t.frame.deciding || covered(t)) return h(".box.explorer", {}, heading, h(".soft", {}, t.frame.end ? "The game is over." : "They appear when it is your move."));
  if (!moves) return h(".box.explorer", {}, heading, working(0));
  const [low, high] = range(t, moves.filter((row, place) => !place || row.value !== t.about.penalty).flatMap((row) => [row.low, row.high]));
  const along = (value) => `${Math.min(100, (100 * (value - low)) / (high - low))}%`;
  const point = (cards) => () => t.set({ pointing: cards });
  const choose = ({ move }) => () => {
    t.play("choose", { move });
    t.set({ chosen: move });
  };
  const row = (option, place) => h("li.option", { key: option.move, "data-move": option.move, onpointerenter: point(option.cards), onpointerleave: point(null) },
    h("button.choose", { type: "button", onfocus: point(option.cards), onblur: point(null), onclick: choose(option) },
      h("span.words", {}, suited(option.words)),
      h("span.value", {}, option.value === null ? "not valued" : worth(t, option)),
      option.value !== null && h("span.bar", { class: place === 0 && "cl-best", title: option.exact ? null : `${option.samples} imagined deals` },
        h("i.fill", { style: `width:${along(option.value)}` }),
        !option.exact && h("i.interval", { style: `left:${along(option.low)};right:calc(100% - ${along(option.high)})` })),
      option.why && (place === 0 || t.chosen === option.move) && h("span.soft.why", {}, sentence(option.why))),
    button("Try", once(() => t.play("try", { move: option.move })), { "aria-label": `Try ${option.words}` }));
  const counts = moves.filter((option) => option.samples && !option.exact).map((option) => option.samples);
  const basis = counts.length ? `Lines are 95% intervals, from up to ${Math.max(...counts).toLocaleString("en")} imagined deals a move. ` : "";
  return h(".box.explorer", {}, heading, working(progress),
    h("ol.options", {}, moves.map(row)),
    odds.length > 0 && h("details", { open: Boolean(t.frame.race) }, h("summary", {}, "The odds"),
      odds.map(([label, chance]) => h(".line.odds", {}, h("span", {}, sentence(label).slice(0, -1)), h("b", {}, `${(100 * chance).toFixed(1)}%`)))),
    h(".soft", {}, more > 0 && `And ${more} less likely moves. `, "Pick a move for its reason, which sets it against the best of the others. ", basis, `Later play: ${laterPlay}.`));
}

function trialBanner(t) {
  return h(".trial", {}, h("span", {}, h("b", {}, "Trying a line. "), "The unseen cards were dealt afresh, so this is only one way it could go."),
    button("Back to my game", () => t.send("come_back")));
}

function reviewBox(t) {
  const { decisions, hindsight, progress, seat, summary } = t.verdicts;
  const { strayed } = t.frame;
  const sampled = decisions.map((one) => one.samples).filter(Boolean).sort((a, b) => a - b);
  const whose = t.frame.names[seat] === "You" ? "your" : `${t.frame.names[seat].replace(/^The bot$/, "the bot")}'s`;
  const slips = decisions.filter((one) => one.verdict === "slip");
  const here = !strayed && decisions.find((one) => one.at === t.frame.at);
  const sum = (part) => decisions.reduce((total, one) => total + part(one), 0);
  const go = (one) => () => {
    t.scrubbing = true;
    t.send("revisit", { at: one.at });
    bringIntoView(t, ".cl-felt");
  };
  const told = (one) => h("button.verdict", { key: one.at, type: "button", class: `cl-${one.verdict}`, "aria-current": String(one === here), onclick: go(one) },
    h("b", {}, `${decisions.indexOf(one) + 1}. ${quoted(one.words)}`), ` ${VERDICTS[one.verdict]} `,
    one.verdict === "slip" && `Better: ${quoted(one.better)}. ${sentence(one.why)}`,
    h("span.soft", {}, one.fatal ? "This move lost the game." : `Choice ${change(t, -one.cost)}, luck ${change(t, one.luck)}.`));
  return h(".box.review", {},
    h(".line.heading", {}, h("b", {}, `Review: ${whose} ${t.about.measure.name}`), button("Close", () => t.send("review"))),
    strayed && h(".line.strayed", { role: "status" }, h("span", {}, "This review is of the earlier line. The table now shows another."),
      button("Review this line", () => t.send("review", { seat }))),
    working(progress),
    summary?.length > 0 && h("p.summary", {}, suited(summary.join(" "))),
    progress < 1 && h(".soft", { role: "status" }, "Going through the game, move by move…"),
    decisions.length > 0 && reviewChart(t, decisions, here, go),
    decisions.length > 0 && h(".line.soft", {}, h("i.key.choice"), `Choices${decisions.at(-1).fatal ? " until the loss" : ""} ${change(t, -sum((one) => one.cost))}`, h("i.key.luck"), `Luck ${change(t, sum((one) => one.luck))}`),
    h(".verdicts", {}, decisions.filter((one) => one === here || slips.includes(one)).map(told)),
    progress >= 1 && h(".soft", {}, "Plus is good. Each move is judged on what was known then. Pick a point to go there and try again."),
    progress >= 1 && sampled.length > 0 && h(".line.soft", {},
      `The band is a 95% interval, from about ${sampled[sampled.length >> 1].toLocaleString("en")} imagined deals a point.`),
    hindsight && h(".hindsight", {}, hindsight));
}

const VERDICTS = { forced: "was the only move.", best: "was the best move found.", close: "was too close to the best to call.", slip: "was a slip." };

function reviewChart(t, decisions, here, go) {
  const [width, height, left, bottom] = [320, 180, 40, 24];
  const [low, high] = range(t, decisions.flatMap((one) => [one.before, one.after, one.next]));
  const gap = (width - left - 16) / decisions.length;
  const x = (place) => left + 8 + gap * place;
  const y = (value) => height - bottom - ((height - bottom - 8) * (value - low)) / (high - low);
  const edge = (end) => (one, place) => `${x(place)} ${y(Math.max(low, Math.min(high, one[end] ?? one.before)))}`;
  const swing = (one, place) => h("g", {},
    h("line.luck", { x1: x(place), y1: y(one.after), x2: x(place + 1), y2: y(one.next) }),
    h("line.choice", { x1: x(place), y1: y(one.before), x2: x(place), y2: y(one.after) }));
  const point = (one, place) => h("g.point", {
    role: "button", tabindex: 0, "aria-label": `Decision ${place + 1}: ${quoted(one.words)} ${VERDICTS[one.verdict]}`,
    onclick: go(one), onkeydown: (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), go(one)()),
  },
    h("rect", { x: x(place - 0.5), width: gap, y: 0, height: height - bottom, class: one === here && "cl-here" }),
    one.verdict === "slip"
      ? h("path.slipped", { d: `M${x(place) - 6} ${y(one.before) - 5}h12l-6 11z` })
      : h("circle.dot", { cx: x(place), cy: y(one.before), r: Math.min(3.5, gap / 2.5) }));
  return h("svg.chart", { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": `${t.about.measure.name}, decision by decision` },
    ticks(low, high).map((value) => gridLine(left, width, y(value), t.about.measure.is_chance ? amount(t, value) : value)),
    h("path.spread-band", { d: `M${[...decisions.map(edge("before_high")), ...decisions.map(edge("before_low")).reverse()].join("L")}z` }),
    decisions.map(swing), decisions.map(point),
    h("text", { x: (width + left) / 2, y: height - 5, "text-anchor": "middle" }, `Decisions 1 to ${decisions.length}. ▼ marks a slip.`));
}
