// Describe the page with h(), and patch() changes only what differs. Elements that stay keep their
// focus, and a click is not lost to a repaint. Strings are always text; `html` is for our own art.

const SVG_TAGS = new Set(["svg", "g", "path", "line", "circle", "rect", "text"]);

function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const all = [...classes.map((name) => `cl-${name}`), props?.class].filter(Boolean).join(" ");
  const shown = children.flat(3).filter((child) => child || child === 0);
  return { tag: tag || "div", props: { ...props, class: all || null }, children: shown };
}

function patch(parent, children) {
  const keyOf = (child, place) => (child.tag ? `${child.tag} ${child.props.key ?? `${child.props.class} ${place}`}` : `text ${place}`);
  const counts = {};
  const keys = children.map((child) => {
    const kind = child.tag ? `${child.tag} ${child.props.class}` : "";
    return keyOf(child, (counts[kind] = (counts[kind] ?? -1) + 1));
  });
  const old = new Map();
  for (const node of [...parent.childNodes]) {
    if (keys.includes(node.clKey) && !old.has(node.clKey)) old.set(node.clKey, node);
    else node.remove();
  }
  children.forEach((child, place) => {
    const node = old.get(keys[place]) ?? create(child);
    old.delete(keys[place]);
    node.clKey = keys[place];
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
    if (child.tag) update(node, child);
    else if (node.data !== String(child)) node.data = child;
  });
}

function create({ tag }) {
  if (!tag) return document.createTextNode("");
  return SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
}

function update(node, { props, children }) {
  const before = node.clProps ?? {};
  node.clProps = props;
  if (!("html" in props)) patch(node, children);
  for (const name of new Set([...Object.keys(before), ...Object.keys(props)])) {
    const value = props[name];
    if (name === "key" || value === before[name]) continue;
    if (name === "html") node.innerHTML = value;
    else if (name.startsWith("on")) node[name] = value ? (event) => void value(event) : null; // returning false would cancel it
    else if (name === "value" || name === "checked") node[name] = value ?? null;
    else if (value == null || value === false) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : value);
  }
}

function button(label, onclick, props = {}) {
  return h("button.button", { type: "button", key: label, onclick, ...props }, label);
}

// The second click of a double click would land on whatever the first one brought.
const once = (act) => (event) => event.detail > 1 || act(event);

function download(name, data) {
  const url = URL.createObjectURL(new Blob([data]));
  // VS Code hears only of clicks that reach the document.
  const link = document.body.appendChild(Object.assign(document.createElement("a"), { href: url, download: name, hidden: true }));
  link.click();
  link.remove();
  setTimeout(() => URL.revokeObjectURL(url), 10000);
}
