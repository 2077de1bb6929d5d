// The cards: zones, seats and bands. `t` is the table's state in the browser (see main.js).

const PILE_DEPTH = 4;
const BACK_FACE = { id: "", label: "", design: { key: "back", style: "back" }, at: [0, 0, 0] };

function picture(t, key) {
  return h("svg.art", { viewBox: "0 0 100 140", "aria-hidden": "true", html: t.art[key] ?? "" });
}

function card(t, face, place, { buried = false, style = null } = {}) {
  const pickable = face.pickable && t.frame.deciding && !buried && !covered(t);
  const picked = t.frame.picked.includes(face.id);
  const said = [face.spoken, face.badge, face.mood === "marked" && "marked"].filter(Boolean).join(", ");
  const props = {
    key: face.id || `back ${place}`,
    class: [face.mood && `cl-${face.mood}`, picked && "cl-picked", t.pointed().includes(face.id) && "cl-pointed"].filter(Boolean).join(" "),
    "data-id": face.id || null,
    "data-card": face.label || null,
    "data-style": face.design.style,
    style,
  };
  if (buried || covered(t) || !face.label) props["aria-hidden"] = "true";
  else Object.assign(props, { "aria-label": said, title: face.design.style === "playing" ? null : face.spoken });
  if (pickable) Object.assign(props, { type: "button", "aria-pressed": String(picked), onclick: once(() => t.play("pick", { card: face.id })) });
  else if (!props["aria-hidden"]) props.role = "img";
  return h(`${pickable ? "button" : "span"}.card`, props,
    h("span.face", {}, picture(t, face.design.key), face.badge && h("span.badge", {}, face.badge)));
}

const backs = (count) => Array(count).fill(BACK_FACE);

function pile(t, zone) {
  const count = zone.faces.length + zone.hidden;
  const all = zone.down ? backs(Math.min(count, PILE_DEPTH)) : [...backs(Math.min(zone.hidden, PILE_DEPTH)), ...zone.faces];
  const top = all.slice(-PILE_DEPTH);
  const cards = top.map((face, place) => card(t, face, place, { buried: true, style: `--place:${place}` }));
  const named = !zone.down && zone.faces.length && !covered(t) ? `, ${zone.faces.at(-1).spoken} on top` : "";
  const said = `${zone.label}: ${count} ${count === 1 ? "card" : "cards"}${named}`;
  const inside = [h("span.place"), cards, h("span.count", {}, count)];
  if (!zone.faces.length || covered(t)) return h(".cards.pile", { role: "img", "aria-label": said }, inside);
  const spread = () => t.set({ dialog: "pile", pile: zone.name });
  return h("button.cards.pile", { type: "button", "aria-label": `${said}. Look through it`, title: "Look through it", onclick: spread }, inside);
}

function scattered(t, zone) {
  const [left, top, across, down] = t.frame.bounds[zone.name] ?? [0, 0, 1, 1.4];
  const at = ([x, y, turn]) => `left:calc(var(--w)*${x - left});top:calc(var(--w)*${y - top});rotate:${turn}deg`;
  return h(".cards.free", { style: `width:calc(var(--w)*${across});height:calc(var(--w)*${down})` },
    zone.faces.map((face, place) => card(t, face, place, { buried: true, style: at(face.at) })));
}

function zoneBox(t, zone) {
  const faces = [...backs(zone.hidden), ...zone.faces];
  const laid = () => h(`.cards.${zone.layout}`, {}, faces.length ? faces.map((face, place) => card(t, face, place)) : h("span.place"));
  const cards = zone.layout === "pile" ? pile(t, zone) : zone.layout === "free" ? scattered(t, zone) : laid();
  const wordy = zone.faces.some((face) => face.design.style !== "playing" && face.design.style !== "back");
  const downs = zone.hidden && zone.layout !== "pile" ? `, ${zone.hidden} face down` : "";
  return h(`.zone.${zone.size}`,
    { key: zone.name, class: wordy && "cl-wordy", "data-zone": zone.name, "data-layout": zone.layout, role: "group", "aria-label": zone.label + downs },
    zone.label && h(".label", {}, zone.label), cards, zone.note && h(".note", {}, zone.note));
}

function counter({ label, value, of }) {
  const pips = of && of <= 16 && h("span.pips", { "aria-hidden": "true" },
    Array.from({ length: of }, (_, place) => h("i", { key: place, class: place < value && "cl-lit" })));
  return h("span.counter", { key: label }, `${label} `, h("b", {}, value), of && ` of ${of}`, pips);
}

function panel(t, seat) {
  const kind = t.frame.kinds[seat.seat];
  return h(".seat", { key: `seat ${seat.seat}`, class: seat.active && "cl-active", "data-seat": seat.seat, role: "group", "aria-label": seat.name },
    h(".plate", {},
      h(".who", {}, h("b.name", {}, seat.name), kind !== "person" && h("span.kind", {}, kind), t.lobby && t.frame.viewer === seat.seat && h("span.kind.you", {}, "you"), seat.note && h("span.note", {}, seat.note)),
      h(".facts", {}, seat.counters.map(counter))),
    h(".zones", {}, t.frame.zones.filter((zone) => zone.seat === seat.seat).map((zone) => zoneBox(t, zone))));
}

function felt(t) {
  const { zones, panels, counters, actions_band: under } = t.frame;
  const loose = zones.filter((zone) => zone.seat === null);
  const bands = [...new Set([...loose, ...panels].map((part) => part.band))].sort((a, b) => a - b);
  const band = (number) => {
    const seats = panels.filter((seat) => seat.band === number);
    return h(".band", { key: `band ${number}`, class: seats.length > 3 && "cl-crowded" },
      seats.map((seat) => panel(t, seat)), loose.filter((zone) => zone.band === number).map((zone) => zoneBox(t, zone)));
  };
  return h(".felt", { class: covered(t) && "cl-covered", key: "felt", "data-at": t.frame.at, onkeydown: arrowKeys },
    t.frame.puzzle ? puzzleBanner(t) : t.frame.trial ? trialBanner(t) : t.frame.practising && practiceNote(t),
    h(".status", {}, counters.map(counter), t.about.grade && h("span.counter", { key: "grade" }, `Winnable, ${t.about.grade}`), clocks(t)),
    bands.filter((number) => number <= under).map(band),
    desk(t),
    bands.filter((number) => number > under).map(band));
}

function arrowKeys(event) {
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  const cards = [...event.currentTarget.querySelectorAll("button.cl-card")];
  if (!step || !cards.includes(event.target)) return;
  event.preventDefault();
  cards.at((cards.indexOf(event.target) + step) % cards.length).focus();
}
