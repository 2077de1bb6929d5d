// Keeps the parts marked data-live up to date, by fetching this page again.
const PAUSE = 2000;
const notice = /** @type {HTMLElement} */ (document.querySelector(".site-lost"));
const parts = [...document.querySelectorAll("[data-live]")];
const shown = new Map(parts.map((part) => [part, part.innerHTML]));
const stamp = document.getElementById("stop")?.dataset.stamp;
const times = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const dueTimes = new Intl.DateTimeFormat("en-GB", {
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  timeZoneName: "short",
});
/** @type {Map<string, boolean>} The folds that the reader has opened or shut. */
const folds = new Map();
let isPressed = false; // a click would be lost if its link were replaced under it

/** Times come in UTC, and are shown in the reader's own zone. @param {Element} part */
function localise(part) {
  for (const time of part.querySelectorAll("time"))
    time.textContent = (time.matches(".desk-due") ? dueTimes : times).format(
      new Date(time.dateTime),
    );
}

/** A time is typed in the reader's own zone, whose name goes with it. */
function offerLocalTimes() {
  const { timeZone } = times.resolvedOptions();
  for (const note of document.querySelectorAll(".desk-zone")) note.textContent = `in ${timeZone}`;
  for (const input of document.querySelectorAll("input")) {
    if (input.name === "zone") input.value = timeZone;
    if (input.dataset.seconds && !input.value) {
      const then = new Date(1000 * Number(input.dataset.seconds));
      input.valueAsNumber = then.getTime() - 60_000 * then.getTimezoneOffset();
    }
  }
}

/** @param {Element} part @param {string} html */
function refill(part, html) {
  /** @param {string} selector */
  const all = (selector) => [...part.querySelectorAll(selector)];
  const scrolled = all(".desk-scroll").map(({ id, scrollLeft, scrollTop }) => ({
    id,
    scrollLeft,
    scrollTop,
  }));
  const stops = "a, button, summary, [tabindex]";
  /** @param {Element} stop */
  const nameOf = (stop) => stop.id || stop.getAttribute("href") || stop.outerHTML;
  const focused = all(stops).find((stop) => stop === document.activeElement);
  for (const fold of part.querySelectorAll("details[open]")) folds.set(fold.id, true);
  part.innerHTML = html;
  localise(part);
  for (const fold of part.querySelectorAll("details")) fold.open = folds.get(fold.id) ?? fold.open;
  for (const { id, scrollLeft, scrollTop } of scrolled)
    document.getElementById(id)?.scrollTo(scrollLeft, scrollTop);
  const again = focused && all(stops).find((stop) => nameOf(stop) === nameOf(focused));
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

async function refresh() {
  const signal = AbortSignal.timeout(15_000);
  const reply = await fetch(`${location.pathname}?stamp=${stamp}`, { signal });
  if (reply.status === 409) return; // stop.js hears why
  if (reply.status >= 500) throw new Error(reply.statusText);
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  for (const part of parts) {
    const html = page.getElementById(part.id)?.innerHTML;
    if (html === undefined) return location.replace(location.pathname); // it is no longer ours
    if (html !== shown.get(part) && !isPressed) {
      shown.set(part, html);
      refill(part, html);
    }
  }
}

async function keepUp() {
  if (!notice.isConnected) return; // the page has been stopped
  const began = performance.now();
  if (!document.hidden) {
    notice.hidden = await refresh().then(
      () => true,
      () => false,
    );
  }
  // A large class on a slow server asks less often.
  setTimeout(keepUp, Math.min(10_000, Math.max(PAUSE, 8 * (performance.now() - began))));
}

addEventListener("click", ({ target }) => {
  const fold = target instanceof Element && target.closest("summary")?.closest("details");
  if (fold) folds.set(fold.id, !fold.open);
});
for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
  addEventListener(type, () => {
    isPressed = type === "pointerdown";
  });
}
// The server would hang up on a file that is far too large, and say nothing.
addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.files)) return;
  const most = Number(target.form?.dataset.largest);
  const isLarge = (target.files[0]?.size ?? 0) > most;
  target.setCustomValidity(isLarge ? `This file is over ${most / 1e6} MB.` : "");
});
offerLocalTimes();
localise(document.body);
if (parts.length) setTimeout(keepUp, PAUSE);

export {};
