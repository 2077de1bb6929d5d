// A simulation's figures, as tables with a bar for each interval.
import { make } from "./make.js";

/** @param {number} count */
export const counted = (count) => count.toLocaleString("en-GB");

/** An estimate as its value and its interval. @param {Json[]} estimate @param {boolean} isRate */
export function inWords([value, low, high], isRate, isGap = false) {
  const format = new Intl.NumberFormat("en-GB", {
    minimumFractionDigits: isRate ? 1 : 2,
    maximumFractionDigits: isRate ? 1 : 2,
    signDisplay: isGap ? "exceptZero" : "negative",
  });
  /** @param {number} x */
  const shown = (x) => format.format(isRate ? 100 * x : x).replace("-", "−");
  if (value === null) return ["none", ""];
  const unit = isRate && !isGap ? "%" : "";
  return [shown(value) + unit, low === null ? "" : `(${shown(low)} to ${shown(high)})`];
}

/** @param {Json} measure @param {boolean} isWhole whether every game has been played */
function measureTable({ title, rate, lines }, isWhole) {
  /** @type {number[]} */
  const ends = lines
    .flatMap((/** @type {Json} */ { mean }) => mean.slice(0, 3))
    .filter(Number.isFinite);
  const [least, most] = rate ? [0, 1] : [Math.min(...ends), Math.max(...ends)];
  /** @param {number} x */
  const along = (x) => `${(100 * (x - least)) / (most - least || 1)}%`;
  /** @param {string[]} words */
  const figure = ([value, interval]) => [
    make("b", {}, value),
    " ",
    make("span", { className: "cl-soft" }, interval),
  ];
  /** @param {Json} line */
  const row = ({ bot, mean, gap, ahead }) => {
    const [value, low, high] = mean;
    const bar = make(
      "div",
      { className: "cl-interval", hidden: low === null },
      make("i"),
      make("b"),
    );
    bar.firstChild.style.cssText = `left:${along(low)};right:calc(100% - ${along(high)})`;
    bar.lastChild.style.left = along(value);
    // A run that is stopped when it looks good would flatter, so only a whole one is called.
    const call = isWhole && ["Yours is behind", "Too close to call", "Yours is ahead"][ahead + 1];
    return make(
      "tr",
      { className: gap ? "" : "cl-own" },
      make("th", { scope: "row" }, String(bot)),
      make("td", {}, figure(inWords(mean, rate)), bar),
      make("td", {}, gap && figure(inWords(gap, rate, true)), call && make("div", {}, call)),
    );
  };
  const heads = ["Bot", String(title), `Yours minus theirs${rate ? ", in points" : ""}`];
  return make(
    "table",
    { className: "cl-results" },
    make(
      "thead",
      {},
      make(
        "tr",
        {},
        heads.map((head) => make("th", { scope: "col" }, head)),
      ),
    ),
    make("tbody", {}, lines.map(row)),
  );
}

/** @param {Json} report */
export function resultTables({ games, of, measures }) {
  const played = games === of ? counted(games) : `${counted(games)} of ${counted(of)}`;
  const method = `${played} games each, on the same deals, with 95% intervals.`;
  return [
    ...measures.map((/** @type {Json} */ measure) => measureTable(measure, games === of)),
    make("p", { className: "cl-soft" }, method),
  ];
}
