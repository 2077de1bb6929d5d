// The visitor's earlier runs, and the page's address, which holds the setup and the run shown.

/** @param {Json} part */
// biome-ignore lint/correctness/noUnusedVariables: setup.js calls it
function keptRuns(part) {
  /** @type {Json[]} */
  const runs = part.runs;
  const rows = runs.map((run) => keptRun(part, run));
  const ontoggle = () => part.send("list"); // another tab may have added one
  const summary = h("summary", {}, `Your runs (${runs.length})`);
  return runs.length > 0 && h("details.kept", { ontoggle }, summary, h("ul", {}, rows));
}

/** @param {Json} part @param {Json} run */
function keptRun(part, run) {
  const { key, title, about, began, games, finished } = run;
  const when = new Date(1000 * began).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const played = `${finished < games ? `${count(finished)} of ` : ""}${count(games)} games`;
  const sure = part.deleting === key;
  const remove = once(() => {
    part.deleting = key;
    if (sure) part.send("delete", { key });
    part.paint();
  });
  const open = once(() => part.send("open", { key }));
  return h(
    "li",
    { key, "aria-current": key === part.shown.run && "true" },
    h("div", {}, h("b", {}, title), h("p.soft", {}, `${about} · ${played} · ${when}`)),
    button("Open", open, { "aria-label": `Open ${title}, ${about}` }),
    button(sure ? "Delete for good" : "Delete", remove, { key: "delete", class: "cl-quiet" }),
  );
}

/** @param {Json} part */
// biome-ignore lint/correctness/noUnusedVariables: setup.js calls it
function followAddress(part) {
  const { address } = part.shown;
  if (!address || !location.pathname.includes("/voila/render/")) return;
  const open = () => {
    if (part.query === location.search) return;
    part.query = location.search;
    part.send("address", { query: part.query });
  };
  // Only Python's answer to an address may not be written over it: a faulty link stays to be read.
  const answered = address.opened !== part.address?.opened;
  if (!part.address) {
    addEventListener("popstate", open);
    part.stop = () => removeEventListener("popstate", open);
    open();
  } else if (!answered && address.opened > 0 && address.link !== part.address.link) {
    const how = address.step === part.address.step ? "replaceState" : "pushState";
    history[how](null, "", address.link);
    part.query = location.search;
  }
  part.address = address;
}
