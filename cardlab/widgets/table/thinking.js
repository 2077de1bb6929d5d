// A bot's thinking, beside the felt: a search tree that grows, and who may hold which card.
// biome-ignore-all lint/correctness/noUnusedVariables: the files joined with this one call it

const PHASES = ["select", "expand", "play out", "back up"];

/** @param {Json} t */
function thinkingButtons(t) {
  /** @param {string} panel @param {string} label */
  const toggle = (panel, label) =>
    button(label, () => t.send("think", { panel: t.frame.thinking === panel ? "" : panel }), {
      "aria-pressed": String(t.frame.thinking === panel),
    });
  const hands = t.frame.names.length > 1 && !t.frame.race;
  return h(
    ".line.thinking",
    {},
    h("span.soft", {}, "Think like a bot:"),
    toggle("tree", "Search tree"),
    hands && toggle("beliefs", "Who holds what"),
  );
}

/** @param {Json} t */
const thinkingBox = (t) => (t.frame.thinking === "tree" ? treeBox(t) : beliefsBox(t));

/** @param {Json} t */
function treeBox(t) {
  const { tree, playouts, most, phase, progress } = t.thoughts ?? {};
  const title = h("b", {}, "Search tree");
  if (!t.frame.deciding || covered(t)) {
    return h(".box.thoughts.growing", {}, title, h(".soft", {}, "It grows when it is your move."));
  }
  if (!tree) return h(".box.thoughts.growing", {}, title, working(0));
  /** @param {string} label @param {object} by @param {object} [props] */
  const grow = (label, by, props) =>
    button(label, () => t.send("grow", by), { disabled: playouts >= most, ...props });
  return h(
    ".box.thoughts.growing",
    {},
    h(".line.heading", {}, title, h("span.soft", {}, `Playouts: ${playouts}`)),
    h(
      ".line",
      {},
      grow("Step", { step: true }, { class: "cl-primary" }),
      grow("+1", { playouts: 1 }, { "aria-label": "One playout" }),
      grow("+100", { playouts: 100 }, { "aria-label": "100 playouts" }),
      grow("Clear", {}, { disabled: !phase }),
    ),
    h(
      "ol.phases",
      {},
      PHASES.map((name) => h("li", { "aria-current": name === phase && "step" }, name)),
    ),
    h(".told", { role: "status" }, phaseStory(t)),
    working(progress),
    h(".crown", { tabindex: 0, role: "group", "aria-label": "Moves tried" }, twigs(t, tree)),
    h(
      ".soft",
      {},
      `Each move has its visits, and its average ${t.about.measure.name} for whoever makes it. `,
      "These steer the search, and are rough: a move with few visits may be far out.",
    ),
  );
}

/** @param {Json} t */
function phaseStory(t) {
  const { phase, depth, added, result } = t.thoughts;
  const moves = `${depth} ${depth === 1 ? "move" : "moves"}`;
  /** @type {Record<string, () => string>} */
  const stories = {
    select: () =>
      depth
        ? `Imagine a deal, and follow the most promising moves down the tree: ${moves}.`
        : "Imagine a deal. Some first moves are still untried, so stay at the top.",
    expand: () =>
      added ? "Add one move that has not been tried here." : "The game is over here: none to add.",
    "play out": () => `Finish the game with random moves. For you it came to ${amount(t, result)}.`,
    "back up": () => "Count a visit and that result for every move on the path.",
  };
  return stories[phase]?.() ?? "Press Step to begin the first playout.";
}

/** @param {Json} t @param {Json} branch @returns {unknown} */
function twigs(t, { moves, more }) {
  /** @param {Json} move */
  const twig = (move) =>
    h(
      "li",
      { key: `${move.seat} ${move.words}` },
      h(
        ".twig",
        {
          class: move.onPath && "cl-on-path",
          style: `--share:${(100 * move.visits) / (t.thoughts.playouts || 1)}%`,
        },
        h(
          "span.what",
          {},
          t.frame.names.length > 1 && h("span.soft", {}, `${t.frame.names[move.seat]} `),
          suited(move.words),
        ),
        h("span.value", {}, move.visits ? `${move.visits} × ${amount(t, move.value)}` : "new"),
      ),
      twigs(t, move),
    );
  const rest = more > 0 && h("li.soft", {}, `and ${more} more`);
  return moves.length > 0 && h("ul.twigs", {}, moves.map(twig), rest);
}

/** @param {Json} t */
function beliefsBox(t) {
  const { cards, rivals, deals } = t.thoughts ?? {};
  const title = h("b", {}, "Who holds what");
  if (t.frame.end || covered(t)) {
    return h(
      ".box.thoughts.believing",
      {},
      title,
      h(".soft", {}, "It shows while the game goes on."),
    );
  }
  if (!rivals) return h(".box.thoughts.believing", {}, title, h(".soft", {}, "Imagining deals…"));
  if (!cards.length) return h(".box.thoughts.believing", {}, title, "Nobody holds a hidden card.");
  /** @param {number} chance */
  const percent = (chance) => `${Math.round(100 * chance)}%`;
  /** @param {Json} cell @param {number} place */
  const chip = ({ chance, low, high, was }, place) =>
    h(
      "li.chip",
      {
        key: cards[place].label,
        class: was !== null && "cl-changed",
        style: `--share:${percent(chance)}`,
        title: `${cards[place].spoken}: ${percent(low)} to ${percent(high)}`,
      },
      h("b", {}, suited(cards[place].label)),
      ` ${percent(chance)}`,
      was !== null && h("small", {}, ` was ${percent(was)}`),
    );
  /** @param {Json} rival */
  const row = ({ seat, cells }) =>
    h(
      "section",
      { key: seat },
      h("b", {}, t.frame.names[seat]),
      h("ul.chips", {}, cells.map(chip)),
    );
  /** Whoever has been shown to lack some cards comes first. @param {Json} a @param {Json} b */
  const bySurprise = (a, b) => lacks(b) - lacks(a);
  /** @param {Json} rival */
  const lacks = ({ cells }) => cells.filter((/** @type {Json} */ x) => x.was && !x.chance).length;
  const changed = rivals.some((/** @type {Json} */ x) =>
    x.cells.some((/** @type {Json} */ cell) => cell.was !== null),
  );
  return h(
    ".box.thoughts.believing",
    {},
    title,
    t.frame.at > 0 &&
      h(
        ".told",
        { role: "status" },
        changed ? "Gold marks what the last move gave away." : "The last move gave no card away.",
      ),
    h(
      ".crown",
      { tabindex: 0, role: "group", "aria-label": "Chances" },
      rivals.toSorted(bySurprise).map(row),
    ),
    h(
      ".soft",
      {},
      `The chance of holding at least one, from ${deals} imagined deals: within about 5 points, `,
      "19 times in 20. It counts what the rules allow, and not what a move hints at.",
    ),
  );
}
