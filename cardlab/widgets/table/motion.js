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
    places.cards.set(node.dataset.id, { box: node.getBoundingClientRect(), zone: node.closest("[data-zone]").dataset.zone });
  }
  for (const node of root.querySelectorAll(".cl-felt [data-zone]")) {
    places.zones.set(node.dataset.zone, node.querySelector(".cl-card, .cl-place")?.getBoundingClientRect());
  }
  return places;
}

const shift = (from, to) =>
  `translate(${from.x + from.width / 2 - to.x - to.width / 2}px,${from.y + from.height / 2 - to.y - to.height / 2}px) scale(${from.width / to.width})`;

function animate(t, before, oldFrame) {
  const after = survey(t.root);
  const zoneOf = (frame, name) => frame.zones.find((zone) => zone.name === name);
  let dealt = 0;
  for (const node of t.root.querySelectorAll(".cl-felt [data-id]")) {
    const { box, zone } = after.cards.get(node.dataset.id);
    const was = before.cards.get(node.dataset.id)?.box;
    const source = after.zones.get(zoneOf(t.frame, zone).source);
    if (!box.width || zoneOf(t.frame, zone).layout === "free") continue;
    if (was && Math.hypot(was.x - box.x, was.y - box.y) > 2) {
      node.animate({ transform: [shift(was, box), "none"], zIndex: [5, 5] }, SLIDE);
    } else if (!was && source) {
      const timing = { ...SLIDE, delay: Math.min(400, 80 + 50 * dealt++) };
      node.animate({ transform: [shift(source, box), "none"], opacity: [0, 1, 1, 1], zIndex: [6, 6] }, timing);
      node.firstChild.animate({ rotate: ["y 90deg", "y 0deg"] }, { ...timing, easing: "ease-in" });
    }
  }
  for (const [id, { box, zone }] of before.cards) {
    const sink = after.zones.get(zoneOf(oldFrame, zone)?.sink);
    const stillShown = t.frame.zones.some((place) => !place.down && place.faces.some((face) => face.id === id));
    if (sink && !stillShown) sweep(t, box, sink);
  }
}

// A card that has left sight goes face down, so that nothing hidden lingers in the page.
function sweep(t, from, to) {
  const ghost = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const origin = t.ghosts.getBoundingClientRect();
  ghost.setAttribute("viewBox", "0 0 100 140");
  ghost.innerHTML = t.art.back;
  ghost.style.cssText = `position:absolute;left:${to.x - origin.x}px;top:${to.y - origin.y}px;width:${to.width}px`;
  t.ghosts.append(ghost);
  ghost.animate({ transform: [shift(from, to), "none"] }, SLIDE).onfinish = () => ghost.remove();
}
