// The estimate against the games played, with its interval. A path is [games, value, low, high] rows.

function settling({ sides, followed, percent }, games, width) {
  const paths = Object.entries(sides).map(([letter, side]) => [letter, side.path]).filter(([, path]) => path.length > 1);
  const points = paths.flatMap(([, path]) => path);
  const [height, left, right, top, bottom] = [250, 46, 24, 10, 44];
  if (!points.length) return h("p.soft.waiting", {}, "Too few games to draw.");
  const first = Math.min(...points.map(([played]) => played));
  const marks = roundSteps(Math.min(...points.map((point) => point[2])), Math.max(...points.map((point) => point[3])), percent);
  const x = (played) => left + ((width - left - right) * Math.log(played / first)) / Math.log(games / first);
  const y = (value) => top + ((height - top - bottom) * (marks.at(-1) - value)) / (marks.at(-1) - marks[0]);
  const trace = (path, at) => path.map((point) => `${x(point[0]).toFixed(1)} ${y(point[at]).toFixed(1)}`).join("L");
  const written = (value) => (percent ? `${+(100 * value).toFixed(1)}%` : +value.toFixed(2));
  const decades = [1, 2, 3, 4, 5].flatMap((power) => (width > 480 || games < 2000 ? [1, 3] : [1]).map((by) => by * 10 ** power));
  const ends = paths.map(([letter, path]) => [letter, path.at(-1)]);
  const crowded = ends.length > 1 && Math.abs(y(ends[0][1][1]) - y(ends[1][1][1])) < 14;
  const nudge = (place) => (crowded ? 7 * (ends[place][1][1] + place * 1e-9 > ends[1 - place][1][1] ? -1 : 1) : 0);
  const label = `${followed} as games are added. ${ends.map(([letter, end]) => `${letter} stands at ${written(end[1])}.`).join(" ")}`;
  return h("svg.settling", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    marks.map((mark) => h("g", {},
      h("line", { x1: left, x2: width - right, y1: y(mark), y2: y(mark) }),
      h("text", { x: left - 8, y: y(mark) + 4, "text-anchor": "end" }, String(written(mark))))),
    decades.filter((played) => played >= first * 0.8 && played <= games).map((played) =>
      h("text", { x: Math.max(left, x(played)), y: height - bottom + 18, "text-anchor": "middle" }, count(played))),
    h("text", { x: (width + left - right) / 2, y: height - 4, "text-anchor": "middle" }, "Games played (log scale)"),
    paths.map(([letter, path], place) => h("g", { key: letter, "data-letter": letter },
      h("path.interval", { d: `M${trace(path, 2)}L${trace([...path].reverse(), 3)}Z` }),
      h("path.trace", { d: `M${trace(path, 1)}` }),
      h("circle", { cx: x(path.at(-1)[0]), cy: y(path.at(-1)[1]), r: 4 }),
      paths.length > 1 && h("text.end", { x: x(path.at(-1)[0]) + 9, y: y(path.at(-1)[1]) + 4 + nudge(place) }, letter))));
}

function roundSteps(low, high, percent) {
  if (high - low < 1e-6) [low, high] = [low - 1, high + 1];
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = power * [1, 2, 5, 10].find((by) => (high - low) / (power * by) <= 6);
  const [from, to] = [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)];
  return Array.from({ length: to - from + 1 }, (_, place) => (from + place) * step).filter((mark) => !percent || mark < 1.0001);
}
