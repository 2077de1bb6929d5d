// On a page of its own, the table keeps one's cards and the main button on the screen.
// biome-ignore-all lint/correctness/noUnusedVariables: the files joined with this one call it

const FIT_STEPS = ["", "snug", "tight"];

/**
 * Takes the roomiest layout that fits. If none does, the rivals' seats scroll within the felt.
 * @param {Json} t
 */
function fit(t) {
  /** @type {HTMLElement | null} */
  const felt = t.root.querySelector(".cl-whole .cl-felt");
  const desk = felt?.querySelector(".cl-desk");
  if (!felt || !desk) return;
  const seats = /** @type {HTMLElement | null} */ (felt.querySelector(".cl-band:has(.cl-seat)"));
  const excess = () => desk.getBoundingClientRect().bottom + scrollY + 6 - innerHeight;
  // Within a game it only tightens, so that cards keep their size from move to move.
  const setting = `${t.frame.deal} ${innerWidth} ${innerHeight}`;
  let step = t.fitted?.setting === setting ? t.fitted.step : 0;
  const scrolled = seats?.scrollTop ?? 0;
  for (const band of felt.querySelectorAll(".cl-band[style]")) band.removeAttribute("style");
  felt.dataset.fit = FIT_STEPS[step];
  while (excess() > 0 && step + 1 < FIT_STEPS.length) felt.dataset.fit = FIT_STEPS[++step];
  const moved = t.fitted?.version !== t.frame.version;
  t.fitted = { setting, step, version: t.frame.version };
  if (seats && excess() > 0) {
    seats.style.cssText = `overflow:hidden auto;max-height:${Math.max(64, seats.offsetHeight - excess())}px`;
    seats.tabIndex = 0; // so that a keyboard can scroll it
    const active = /** @type {HTMLElement | null} */ (seats.querySelector(".cl-active"));
    seats.scrollTop = moved && active ? active.offsetTop - seats.offsetTop : scrolled;
  }
}
