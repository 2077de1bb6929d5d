// Keys: a race's, wherever the focus is, and a second press that was meant for the position before.
// biome-ignore-all lint/correctness/noUnusedVariables: the files joined with this one call it

const RACE_KEYS = [[], [" "], ["a", "l"], ["a", "b", "l"], ["a", "c", "m", "l"]];
const MANY_KEYS = ["q", "z", "r", "v", "u", "m", "p", "l"];
const DOUBLE_PRESS = 500; // milliseconds

/** @param {Json} t @param {number} seat @returns {string} */
function keyOf(t, seat) {
  const { seats } = t.frame;
  return (RACE_KEYS[seats.length] ?? MANY_KEYS)[seats.indexOf(seat)];
}

/** @param {Json} t @param {number} seat */
const keyName = (t, seat) => (keyOf(t, seat) === " " ? "Space" : keyOf(t, seat).toUpperCase());

/**
 * While a timed game runs, its keys are claims even on a button, or outside the table.
 * @param {Json} t @param {KeyboardEvent} event @returns {number | undefined} whose key it is
 */
function claimant(t, event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (!t.frame.race || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.isContentEditable || target.closest("input, textarea, dialog")) return;
  const running = timed(t) && t.started && !t.scrubbing && (!halted(t) || t.heat);
  const pressable = event.key === " " && target.closest("button:not(.cl-claim), select, summary");
  const ours = t.root.contains(target) || t.about.games || t.lobby;
  if (running ? !t.root.checkVisibility() : pressable || !ours) return;
  return t.frame.race.people.find(
    (/** @type {number} */ seat) => keyOf(t, seat) === event.key.toLowerCase(),
  );
}

/** @param {Json} t @param {AbortSignal} signal */
function listenToKeys(t, signal) {
  let last = { key: "", at: 0, version: 0 };
  /** @param {KeyboardEvent} event */
  const hear = (event) => {
    const seat = claimant(t, event);
    const down = event.type === "keydown";
    if (seat !== undefined) {
      event.preventDefault();
      event.stopPropagation();
      if (down && !event.repeat && !t.result) claim(t, seat, event);
    } else if (down && t.root.contains(event.target)) {
      const again = event.repeat || event.timeStamp - last.at < DOUBLE_PRESS;
      const moved = last.version !== t.frame.version;
      const onFelt = /** @type {HTMLElement} */ (event.target).closest(".cl-desk");
      if (onFelt && again && moved && event.key === last.key && ["Enter", " "].includes(last.key)) {
        event.preventDefault();
      } else last = { key: event.key, at: event.timeStamp, version: t.frame.version };
    }
  };
  addEventListener("keydown", hear, { signal, capture: true });
  addEventListener("keyup", hear, { signal, capture: true });
}
