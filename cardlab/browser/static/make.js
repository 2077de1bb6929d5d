/**
 * An element. A child that is a string is always text, and one that is false or empty is left out.
 * @param {string} tag @param {object} [properties] @param {unknown[]} children
 * @returns {Json}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(.../** @type {Node[]} */ (children.flat().filter(Boolean)));
  return element;
}

/** @param {string} label @param {() => unknown} act @param {string} [more] classes */
export const makeButton = (label, act, more = "") =>
  make(
    "button",
    { type: "button", className: `cl-button ${more}`, onclick: () => void act() },
    label,
  );

/** The address of a file beside this one. @param {string} name */
export const beside = (name) => new URL(name, import.meta.url).href;

/** @param {string} name */
export async function fetched(name) {
  const reply = await fetch(beside(name));
  if (!reply.ok) throw new Error(`${name} could not be loaded. Reload the page to try again.`);
  return reply;
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
