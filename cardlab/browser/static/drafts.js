// The code in an editor, saved as it is typed. What the server has yet to take waits in this browser.
import { beside, pause } from "./make.js";

const QUIET = 400; // milliseconds without a key, after which the code is saved
const RETRY = 2000;
const stamp = document.getElementById("stop")?.dataset.stamp;
const WRITER = Math.random().toString(36).slice(2);

/** @param {string} key */
const read = (key) => JSON.parse(localStorage.getItem(key) ?? "null");

/** @param {object} asked */
async function askTheServer(asked) {
  const body = JSON.stringify(asked, (_, x) => x?.toWellFormed?.() ?? x);
  const reply = await fetch(beside(`../code/work?stamp=${stamp}`), {
    method: "POST",
    headers: { "X-XSRFToken": document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "" },
    body,
    keepalive: body.length < 15_000, // a closing tab may send little
    signal: AbortSignal.timeout(15_000),
  });
  return reply.json();
}

/** An exported site has no server, so this does what drafts.py does. @param {Json} asked */
async function askThisBrowser({ do: what, place, text, writer, base, note }) {
  const key = `cardlab:code ${new URL(beside("..")).pathname} ${place}`;
  /** @type {{ draft: Json, versions: Json[] }} */
  let { draft, versions } = read(key) ?? { draft: null, versions: [] };
  const at = Date.now() / 1000;
  /** @param {string} text @param {string} note */
  const keep = (text, note) => {
    const old = versions.find((version) => version.text === text);
    versions = [
      { text, at, note: note || (old?.note ?? "") },
      ...versions.filter((x) => x !== old),
    ];
  };
  if (what === "keep") keep(text, note);
  if (what === "save") {
    if (draft && draft.writer !== writer && draft.at !== base && draft.text !== text) {
      keep(draft.text, "From another tab");
    }
    draft = { text, at, writer };
  }
  if (what !== "load") localStorage.setItem(key, JSON.stringify({ draft, versions }));
  return { draft, versions, at };
}

const UNREACHED = stamp
  ? "The server cannot be reached."
  : "This browser’s storage is full or off.";
export const LONGEST = 100_000;

/** It sends "change" when its text, its versions or its `state` do. */
export class Draft extends EventTarget {
  /** @type {Json[]} */
  versions = [];
  state = "";
  #base = 0;
  #saved;
  #timer = 0;
  #turn = Promise.resolve();

  /** @param {string} place @param {string} starter */
  constructor(place, starter) {
    super();
    this.place = place;
    this.starter = this.text = this.#saved = starter;
    this.loaded = this.#inTurn(() => this.#arrive());
    addEventListener("focus", () => this.#inTurn(() => this.#load()));
    addEventListener("pagehide", () => this.#save());
    document.addEventListener("visibilitychange", () => this.#inTurn(() => this.#save()));
  }

  /** One request at a time, so that answers come in order. @param {() => Promise<unknown>} work */
  #inTurn(work) {
    this.#turn = this.#turn.then(work).then(() => void this.dispatchEvent(new Event("change")));
    return this.#turn;
  }

  /** The answer has `trouble` if it failed. @param {string} what @param {object} [fields] */
  async ask(what, fields) {
    const asked = { do: what, place: this.place, ...fields };
    const answer = await (stamp ? askTheServer : askThisBrowser)(asked).catch(() => ({
      trouble: UNREACHED,
    }));
    this.versions = answer.versions ?? this.versions;
    return answer;
  }

  /** Each tab has its own, so that two without a network do not overwrite each other. */
  get #unsentKey() {
    return `cardlab:unsent ${stamp} ${this.place} `;
  }

  /** Take up what a page that has gone could not send. */
  async #arrive() {
    const { draft } = await this.#load();
    for (const key of keysHere().filter((one) => one.startsWith(this.#unsentKey))) {
      const { text, base } = read(key);
      const isNext = !draft || draft.at === base || key.endsWith(draft.writer);
      if (isNext && this.text === this.#saved) this.edit(text);
      else if (text !== this.text) {
        if ((await this.ask("keep", { text, note: "Typed with no network" })).trouble) continue;
      }
      localStorage.removeItem(key);
    }
  }

  /** Another tab or device may have gone on. Its text is shown if nothing here is unsaved. */
  async #load() {
    const answer = await this.ask("load");
    if (answer.draft && this.text === this.#saved) {
      this.text = this.#saved = answer.draft.text;
      [this.#base, this.state] = [answer.draft.at, "Saved"];
    } else if (answer.trouble && !this.#base) {
      this.state = `Any saved code could not be loaded. ${answer.trouble}`;
      pause(RETRY).then(() => this.#inTurn(() => this.#load()));
    }
    return answer;
  }

  /** @param {string} text */
  edit(text) {
    [this.text, this.state] = [text, "Saving…"];
    this.#hold();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#inTurn(() => this.#save()), QUIET);
    this.dispatchEvent(new Event("change"));
  }

  #hold() {
    const [key, { text }] = [this.#unsentKey + WRITER, this];
    try {
      if (text === this.#saved) localStorage.removeItem(key);
      else if (stamp) localStorage.setItem(key, JSON.stringify({ text, base: this.#base }));
    } catch {} // storage can be full or forbidden, and the server may still take it
  }

  async #save() {
    const { text } = this;
    if (text !== this.#saved) {
      const most = LONGEST.toLocaleString("en-GB");
      const { at, trouble } =
        text.length > LONGEST
          ? { at: 0, trouble: `Code may have ${most} characters at most.` }
          : await this.ask("save", { text, writer: WRITER, base: this.#base });
      if (trouble) {
        this.state = `Not saved yet. ${trouble}`;
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.#inTurn(() => this.#save()), RETRY);
        return;
      }
      [this.#saved, this.#base] = [text, at];
      this.#hold();
    }
    if (this.text === this.#saved && this.#base) this.state = "Saved";
  }

  /** Keep some text as a version. @param {string} text @param {string} [note] */
  keep(text, note = "") {
    return this.#inTurn(async () => {
      await this.#save();
      if (text === this.starter) return;
      const { trouble } = await this.ask("keep", { text, note });
      if (trouble && this.state === "Saved") this.state = `That version was not kept. ${trouble}`;
    });
  }
}

function keysHere() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

/** @type {Map<string, Draft>} */
const drafts = new Map();

/** The page's one draft for a place. @param {string} place @param {string} starter */
export function draftAt(place, starter) {
  if (!drafts.has(place)) drafts.set(place, new Draft(place, starter));
  return /** @type {Draft} */ (drafts.get(place));
}
