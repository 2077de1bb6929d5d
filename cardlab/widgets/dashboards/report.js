// The estimates as they stand, and once the run is over, the verdicts.

const SIDE_BY_SIDE = 820; // pixels, as in dashboard.css

function report(part) {
  const { title, described, notices, games, finished, running, status, found, study, method } = part.shown;
  if (!title) return [];
  const letters = Object.keys(described);
  const two = letters.length > 1;
  const played = `${finished < games ? `${count(finished)} of ` : ""}${count(games)} game${games === 1 ? "" : "s"}${two || method === "sweep" || method === "cards" ? " each, on the same deals" : ""}`;
  const room = part.root.clientWidth || SIDE_BY_SIDE;
  const width = Math.max(260, (room >= SIDE_BY_SIDE ? (room - 14) / 2 : room) - 34);
  return [
    h("section.report", { "aria-label": "Results", "data-running": String(running) },
      h(".head", {}, h("h2", {}, title), h("p.played", {}, h("b", { role: "status" }, status), ` ${played}.`)),
      h("progress", { max: games, value: finished, "aria-label": "Games played" }),
      trouble(part.error),
      runNotices(part),
      method !== "play" && h("p", {}, described.A.join(" · ")),
      study && studyFigures(part, study),
      found?.differences.length > 0 && verdicts(found.differences, running, finished < games),
      method === "play" && (found || running) && h(".pair", {},
        h(".sides", {}, letters.map((letter) => sideCard(two && letter, described[letter], found?.sides[letter]))),
        h(".tile.live", {},
          h("h3", {}, found ? `${found.followed}, as games are added` : "The estimate, as games are added"),
          found ? settling(found, running ? games : finished, Math.round(width)) : h("p.soft.waiting", {}, "Waiting for the first games."))),
      (found || study) && h("p.soft", {}, "Ranges and bands are 95% intervals: about 19 runs in 20 catch the true value. ", notices.join(" "))),
  ];
}

function sideCard(letter, described, side) {
  return h(".tile.tally", { key: letter || "only" },
    h("h3", {}, letter && letterOf(letter), h("span", {}, described.join(" · "))),
    side && h("dl.figures", {}, side.figures.map(({ name, value, interval, left_out }, place) =>
      h("div", {}, h("dt", {}, name), h("dd.big", {}, value), h("dd.soft", {}, interval), left_out && h("dd.left-out", {}, left_out), !place && side.even && h("dd.soft", {}, side.even)))),
    side && h("p.endings", {}, h("span.soft", {}, "Endings"), side.endings.map(([reason, games]) =>
      h("span.chip", {}, `${reason.replaceAll("_", " ")} `, h("b", {}, count(games))))));
}

// No verdict is given while games are still coming: an interval that is watched will stray at times.
function verdicts(differences, running, short) {
  return h(".findings", {},
    h(".tiles", {}, differences.map(({ name, told, gap, settled, verdict, advice, left_out }) =>
      h(".tile.finding", { key: name, "data-settled": settled && !running },
        h("p.soft", {}, `${name}, B minus A`),
        h("h3", {}, running ? "Still counting…" : verdict),
        gap && gapLine(gap),
        h("p", {}, told),
        left_out && h("p.left-out", {}, left_out),
        !running && advice && h("p.soft", {}, advice)))),
    short && !running && h("p.soft", {}, "This run ended early. If you stopped it because a gap looked clear, check on another batch."));
}

function gapLine([value, low, high]) {
  const reach = 1.15 * Math.max(-low, high) || 1;
  const x = (number) => `${50 + (50 * number) / reach}%`;
  return h("svg.gap", { "aria-hidden": "true" },
    h("line.axis", { x1: 0, x2: "100%", y1: 11, y2: 11 }),
    h("line.zero", { x1: "50%", x2: "50%", y1: 1, y2: 21 }),
    h("text", { x: "50%", y: 34, "text-anchor": "middle" }, "no difference"),
    h("line.span", { x1: x(low), x2: x(high), y1: 11, y2: 11 }),
    h("circle", { cx: x(value), cy: 11, r: 5.5 }));
}

function answer(part) {
  const { running, update } = part.shown;
  if (running && part.answered !== update) part.send("seen");
  part.answered = update;
}

export default mountPart(["shown"], report, answer);
