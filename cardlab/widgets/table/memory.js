// What the browser remembers: the game in progress, for a reload, and past results.

const localStore = () => localStorage;
const tabStore = () => sessionStorage;

// Storage can be full or forbidden, and the game goes on without it.
function recall(store, name) {
  try {
    return JSON.parse(store().getItem(`cardlab:${name}`));
  } catch {
    return null;
  }
}

function remember(store, name, value) {
  try {
    store().setItem(`cardlab:${name}`, JSON.stringify(value));
  } catch {}
}

// A tab keeps its own game. The last unfinished game of each kind also outlives the tab.
function keep(t) {
  const kept = t.model.get("kept");
  if (!t.site || !kept.record || t.waiting) return;
  const { end, at, trial } = t.model.get("frame");
  if (trial) return;
  if (!t.about.games) return remember(tabStore, t.place, kept);
  remember(tabStore, `game ${t.about.name}`, { ...kept, link: t.about.link });
  if (at > 0) remember(localStore, `game ${t.about.name}`, end ? null : kept);
  if (location.search !== t.about.link) history.replaceState(history.state, "", t.about.link);
}

function visit(t, link) {
  const asked = new URLSearchParams(link);
  const name = asked.get("game") ?? t.about.games[0][0];
  const general = [...asked.keys()].every((part) => part === "game" || part === "token");
  const inTab = recall(tabStore, `game ${name}`);
  const ours = inTab && (inTab.link === link || general);
  const kept = ours ? inTab : general && recall(localStore, `game ${name}`);
  request(t, "visit", { ...kept, link });
}

function arrive(t) {
  if (!t.site) return;
  if (t.about.games) return visit(t, location.search);
  // A lesson's table is known by how it opens, and by its place among tables that open alike.
  const { opening } = t.about;
  if (!opening) return;
  const twins = (window.cardlabTables ??= {});
  twins[opening] = (twins[opening] ?? 0) + 1;
  t.place = `${location.pathname} ${opening} ${twins[opening]}`;
  const kept = recall(tabStore, t.place);
  if (kept) request(t, "resume", kept);
  else t.send("resume"); // the kernel may be busy with later cells, so the cards do not wait for it
}

// Nothing is drawn or stored until Python has answered, so a fresh deal cannot replace a kept one.
async function request(t, type, message) {
  t.waiting = true;
  const { error } = await t.ask(type, message);
  t.waiting = false;
  t.set({ trouble: error, error: "" });
  if (!error) keep(t);
}

function recordResult(t) {
  const { end, trial } = t.frame;
  if (!end.dealt || trial || t.about.compact || peopleAt(t).length !== 1) return;
  const results = recall(localStore, `results ${t.about.setup}`) ?? {};
  const sign = t.about.measure.higher_is_better ? 1 : -1;
  const old = results[t.about.seed];
  const better = !old || end.won > old.won || (end.won === old.won && sign * end.score > sign * old.score);
  if (better) remember(localStore, `results ${t.about.setup}`, { ...results, [t.about.seed]: { won: end.won, score: end.score } });
}

function tally(t) {
  const results = Object.entries(recall(localStore, `results ${t.about.setup}`) ?? {});
  const wins = results.filter(([, result]) => result?.won);
  if (!results.length) return "";
  const sign = t.about.measure.higher_is_better ? -1 : 1;
  const best = wins.sort(([, a], [, b]) => sign * (a.score - b.score)).slice(0, 3).map(([seed, { score }]) => `${score} (deal ${seed})`);
  const scores = !t.about.measure.is_chance && best.length ? ` Your best scores: ${best.join(", ")}.` : "";
  return `In this browser you have won ${wins.length} of ${results.length} ${results.length === 1 ? "deal" : "deals"}.${scores}`;
}
