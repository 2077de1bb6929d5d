// Finding the game that this page had. Games are in the store, and the browser keeps only the pace.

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

// The address names the deal, and this tab's history which of the games at that deal it has.
function keepAddress(t) {
  if (!t.site || !t.about.games || t.waiting || !t.frame.deal) return;
  const state = { game: t.frame.deal, puzzle: Boolean(t.frame.puzzle) };
  if (location.search !== t.about.link || JSON.stringify(history.state) !== JSON.stringify(state)) history.replaceState(state, "", t.about.link);
}

const visit = (t, link, state) => request(t, "visit", { link, key: state?.game, puzzle: state?.puzzle });

// In JupyterLab, the link that was last clicked on the home page. It is granted once.
function wish() {
  const link = recall(tabStore, "wish");
  remember(tabStore, "wish", null);
  return link;
}

async function arrive(t) {
  if (!t.about.games) t.ask("attend", { on: false }); // its answer has the time, to stamp the first click by
  if (t.about.games) {
    t.waiting = true;
    const wantsRoom = location.hash === "#room";
    const trouble = await carry(t);
    await (t.site ? visit(t, location.search, history.state) : visit(t, wish() ?? t.about.link.replace(/&seed=\d+/, "")));
    addEventListener("cardlab-wish", () => !t.gone && recall(tabStore, "wish") && visit(t, wish()));
    if (trouble) t.set({ trouble });
    if (wantsRoom && t.about.friends && !t.trouble) invite(t);
  } else if (t.site && t.about.opening) {
    // A lesson's table is known by how it opens, and by its place among tables that open alike.
    const { opening } = t.about;
    const twins = (window.cardlabTables ??= {});
    twins[opening] = (twins[opening] ?? 0) + 1;
    const which = `${opening} ${twins[opening]}`;
    // The kernel may be busy with later cells, so the cards do not wait for it.
    t.send("resume", { ...recall(tabStore, `${location.pathname} ${which}`), place: `${location.pathname.split("/").pop()} ${which}` });
  }
}

// Games and results that an earlier release kept here go to the store, once. They stay here too.
async function carry(t) {
  let trouble = "";
  for (const store of [localStore, tabStore]) {
    for (const name of namesIn(store).filter((one) => /^(game|results) /.test(one))) {
      const kept = recall(store, name);
      if (!kept || recall(store, `carried ${name}`) === JSON.stringify(kept).length) continue;
      const { error } = await t.ask("carry", name.startsWith("game") ? kept : { setup: name.slice("results ".length), results: kept });
      if (!error) remember(store, `carried ${name}`, JSON.stringify(kept).length);
      else trouble = `Something that this browser had kept could not be carried over. ${error}`;
    }
  }
  return trouble;
}

function namesIn(store) {
  try {
    return Object.keys(store()).flatMap((key) => key.match(/^cardlab:(.*)/)?.[1] ?? []);
  } catch {
    return [];
  }
}

// Nothing is drawn until Python has answered, so that a fresh deal does not flash before a kept one.
async function request(t, type, message) {
  t.waiting = true;
  const { error } = await t.ask(type, message);
  t.waiting = false;
  t.set({ trouble: error, error: "" });
  keepAddress(t);
}
