// Cards slide from where they were, and new ones turn over on their way from their source.

const SLIDE = { duration: 340, easing: "cubic-bezier(.2,.7,.2,1)", fill: "backwards" };

const stillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

// On a narrow page the coach's panels lie under the felt, out of sight.
function bringIntoView(t, selector) {
  const node = t.root.querySelector(selector);
  const top = node?.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight - 160) node.scrollIntoView({ block: top < 0 ? "start" : "center", behavior: stillness() ? "auto" : "smooth" });
}

function survey(root) {
  const places = { cards: new Map(), zones: new Map() };
  for (const node of root.querySelectorAll(".cl-felt [data-id]")) {
    places.cards.set(node.dataset.id, { node, box: node.getBoundingClientRect() });
  }
  for (const node of root.querySelectorAll(".cl-felt [data-seat]")) {
    const { x, y, width } = node.getBoundingClientRect();
    places.zones.set(Number(node.dataset.seat), new DOMRect(x + width / 2 - 14, y, 28, 39));
  }
  for (const node of root.querySelectorAll(".cl-felt [data-zone]")) {
    const box = node.querySelector(".cl-card, .cl-place")?.getBoundingClientRect();
    places.zones.set(node.dataset.zone, box?.width ? box : places.zones.get(Number(node.closest("[data-seat]")?.dataset.seat)));
  }
  return places;
}

const shift = (from, to) =>
  `translate(${from.x + from.width / 2 - to.x - to.width / 2}px,${from.y + from.height / 2 - to.y - to.height / 2}px) scale(${from.width / to.width})`;

const faceUp = (frame) => new Map((frame.zones ?? []).filter((zone) => !zone.down && zone.layout !== "free")
  .flatMap((zone) => zone.faces.filter((face) => face.id).map((face) => [face.id, { zone, face }])));

// Two frames show where each face-up card went. The frame's motions say where the others did.
function animate(t, before, oldFrame) {
  const after = survey(t.root);
  const [was, now] = [oldFrame, t.frame].map(faceUp);
  const motions = t.frame.motions.filter(({ event }) => event >= oldFrame.told).map((motion) => ({ ...motion }));
  const motionOf = (id, end, zone) => {
    const left = motions.filter((motion) => motion.count > 0);
    const found = left.find((motion) => motion.card === id) ?? left.find((motion) => !motion.card && motion[end] === zone.name);
    if (found) found.count--;
    return found;
  };
  let dealt = 0;
  const inTurn = () => ({ ...SLIDE, delay: Math.min(400, 80 + 50 * dealt++) });
  for (const [id, { zone, face }] of now) {
    const old = was.get(id)?.zone.name;
    const motion = old !== zone.name && motionOf(id, "target", zone);
    const from = old ? (before.cards.get(id)?.box ?? (old !== zone.name && before.zones.get(old))) : after.zones.get(motion?.source ?? zone.source);
    const { node, box } = after.cards.get(id) ?? {};
    if (!from) continue;
    if (!node) {
      if (old !== zone.name) fly(t, face.design.key, from, after.zones.get(zone.name), SLIDE); // into a pile, under its top cards
    } else if (!box.width) continue;
    else if (!old) {
      const timing = inTurn();
      node.animate({ transform: [shift(from, box), "none"], opacity: [0, 1, 1, 1], zIndex: [6, 6] }, timing);
      node.firstChild.animate({ rotate: ["y 90deg", "y 0deg"] }, { ...timing, easing: "ease-in" });
    } else if (Math.hypot(from.x - box.x, from.y - box.y) > 2) node.animate({ transform: [shift(from, box), "none"], zIndex: [5, 5] }, SLIDE);
  }
  // A card that has left sight goes face down, so that nothing hidden lingers in the page.
  for (const [id, { box }] of before.cards) {
    const zone = !now.has(id) && was.get(id)?.zone;
    if (zone) fly(t, "back", box, after.zones.get(motionOf(id, "source", zone)?.target ?? zone.sink), SLIDE);
  }
  for (const { source, target, count } of motions) {
    for (let flown = 0; flown < Math.min(count, PILE_DEPTH); flown++) fly(t, "back", after.zones.get(source), after.zones.get(target), inTurn());
  }
}

// For a card that has no element where it lands.
function fly(t, picture, from, to, timing) {
  if (!from || !to) return;
  const ghost = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const origin = t.ghosts.getBoundingClientRect();
  ghost.setAttribute("viewBox", "0 0 100 140");
  ghost.innerHTML = t.art[picture];
  ghost.style.cssText = `position:absolute;z-index:6;left:${to.x - origin.x}px;top:${to.y - origin.y}px;width:${to.width}px`;
  t.ghosts.append(ghost);
  ghost.animate({ transform: [shift(from, to), "none"], opacity: [0, 1, 1, 1] }, timing).onfinish = () => ghost.remove();
}
