// The rules, a pile spread out, a link to share, and setting up a game.

function dialog(t) {
  const [title, inside] = { rules: rulesPage, pile: spreadPile, link: linkPage, setup: setupForm, shelf: shelfPage, party: partyForm }[t.dialog](t);
  const close = () => t.set({ dialog: null, error: "" });
  return h("dialog.dialog", { "aria-label": title, onclose: close, onclick: (event) => event.target === event.currentTarget && event.target.close() },
    h(".sheet", {}, h(".line.heading", {}, h("b", {}, title), button("Close", (event) => event.target.closest("dialog").close())), inside));
}

function rulesPage(t) {
  const { title, rules, credit, notice } = t.about;
  return [title, [h("ul.rules", {}, rules.map((rule) => h("li", {}, rule))), h(".soft", {}, `${credit} ${notice}`)]];
}

function spreadPile(t) {
  const zone = t.frame.zones.find((one) => one.name === t.pile) ?? { label: "", faces: [] };
  return [`${zone.label}: ${zone.faces.length} ${zone.faces.length === 1 ? "card" : "cards"}`, [
    zone.down && h(".soft", {}, "These are the cards it holds, not their order."),
    h(".cards.row.spread", {}, zone.faces.map((face, place) => card(t, { ...face, pickable: false }, place))),
  ]];
}

function linkPage(t) {
  const own = !t.frame.playtest && t.about.options.some((option) => option.kind === "file" && option.custom);
  return ["A link to this deal", [
    h("input.input", { readonly: true, autofocus: true, value: t.url, "aria-label": "Link", onfocus: (event) => event.target.select() }),
    h(".soft", {}, own ? "A link cannot carry your own deck. Download the game to share that." : "Whoever opens it gets the same cards."),
  ]];
}

function openSetup(t) {
  t.set({ dialog: "setup", error: "", draft: { options: {}, seats: [...t.about.seats], names: [...t.about.names], grade: t.about.newGrade ?? "" } });
}

function setupForm(t) {
  const { about, draft } = t;
  const changed = () => t.set({});
  const most = about.options.find((option) => option.name === "players");
  const players = Math.max(1, Math.min(draft.options.players ?? about.seats.length, most?.high ?? 16));
  const seats = Array.from({ length: players }, (_, seat) => draft.seats[seat] ?? about.bots[0]);
  const names = seats.map((_, seat) => draft.names[seat] ?? "");
  const kinds = [...new Set(["person", ...about.bots, ...about.seats])].map((kind) => [kind, kind === "person" ? "A person" : `Bot: ${kind}`]);
  const setter = (holder, name) => (value) => {
    holder[name] = value;
    changed();
  };
  const seatRow = (kind, seat) => h(".line.seating", { key: seat },
    h("span", {}, `Seat ${seat + 1}`),
    select(kinds, kind, setter(draft.seats, seat), { "aria-label": `Seat ${seat + 1}` }),
    h("input.input", { "aria-label": `Name in seat ${seat + 1}`, placeholder: "Name", maxlength: about.limits.name, value: about.names[seat] ?? "", oninput: (event) => (draft.names[seat] = event.target.value) }));
  const grades = [["", "Any deal"], ...about.grades.map((grade) => [grade, `Winnable, ${grade}`])];
  const submit = async (event) => {
    event.preventDefault();
    const message = { options: draft.options, seats, names: names.map((_, seat) => draft.names[seat] ?? ""), grade: draft.grade };
    const { error } = await t.ask("deal", message, draft.file ? [draft.file.bytes.slice(0)] : []);
    if (!error) t.root.querySelector("dialog")?.close();
  };
  return [`Set up ${about.title}`, h("form.setup", { onsubmit: submit },
    h(".fields", {},
      optionFields(about.options, draft, { changed, saveFile: (option) => t.send("save", { option }), mostBytes: about.limits.file, kept: about.decks }),
      about.grades.length > 0 && h("label.field", {}, "Kind of deal", select(grades, draft.grade, setter(draft, "grade")))),
    draft.grade && h(".soft", {}, "Winnable deals are found with hindsight, by a solver that sees every card."),
    h(".seatings", {}, seats.map(seatRow)),
    h(".error", { role: "alert" }, t.error),
    h("button.button.primary", { type: "submit" }, "Deal"))];
}
