// An editor with Run and Stop, what a run prints, its errors, its table, and the earlier versions.
import { makeEditor } from "./editor.js";
import { make, makeButton } from "./make.js";
import * as python from "./python.js";
import { sandbox, textOf } from "./sandbox.js";

export class Bench {
  /** @type {Set<number>} the requests that Stop would end */
  #open = new Set();
  #lastTable = 0;
  #presses = 0;
  /** @type {(line: number) => void} */
  #pointAt = () => {};
  #stop = makeButton("Stop", () => this.stop());
  #printed = make("pre", { className: "cl-printed", tabIndex: 0, hidden: true });
  #status = make("p", { className: "cl-outcome", role: "status" });
  tablePlace = make("div", { className: "cl-table-place" });

  /** @param {import("./drafts.js").Draft} draft @param {() => void} run */
  constructor(draft, run) {
    this.draft = draft;
    const go = Object.assign(makeButton("Run", run, "cl-primary"), { disabled: true });
    const saved = make("span", { className: "cl-soft cl-saved" });
    const waiting = make("label", { className: "cl-line cl-soft", hidden: true });
    const [editorPlace, versions] = [make("div"), make("details", { className: "cl-versions" })];
    const row = make("div", { className: "cl-line" }, go, this.#stop, waiting, saved);
    this.element = make(
      "div",
      { className: "cl cl-bench" },
      editorPlace,
      row,
      this.#printed,
      this.#status,
      versions,
    );
    this.#printed.ariaLabel = "Printed";
    this.#stop.disabled = true;

    const bar = make("progress");
    python.loading.addEventListener("change", (/** @type {Json} */ { detail }) => {
      waiting.hidden = !detail;
      waiting.replaceChildren(detail?.words ?? "", bar);
      if (detail?.share) bar.value = detail.share;
      else bar.removeAttribute("value");
    });
    /** @type {Json[] | null} */
    let listed = null;
    const show = () => {
      saved.textContent = draft.state;
      if (listed !== draft.versions) versions.replaceChildren(...this.#versions());
      listed = draft.versions;
    };
    draft.addEventListener("change", show);
    show();
    this.ready = makeEditor(draft, run).then(
      ({ element, pointAt }) => {
        this.#pointAt = pointAt;
        editorPlace.append(element);
        element.addEventListener("focusin", python.start, { once: true });
        go.disabled = false;
        return true;
      },
      (error) => {
        this.say(error.message, "bad");
        return false;
      },
    );
  }

  #versions() {
    const { draft } = this;
    /** @param {string} when @param {string} note @param {string} text */
    const row = (when, note, text) => {
      const restore = () => {
        draft.keep(draft.text);
        draft.edit(text);
      };
      const code = make(
        "details",
        {},
        make("summary", {}, when, note && ` · ${note}`),
        make("pre", {}, text),
      );
      return make("li", {}, code, makeButton("Restore", restore));
    };
    const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
    const rows = draft.versions.map(({ at, note, text }) =>
      row(when.format(1000 * at), note, text),
    );
    return [
      make("summary", {}, `Versions (${rows.length})`),
      make("ul", {}, rows, row("The starter", "", draft.starter)),
    ];
  }

  /** @param {string} words @param {string} [mood] @param {number} [line] the one at fault */
  say(words, mood = "", line = 0) {
    this.#status.textContent = words;
    this.#status.dataset.mood = mood;
    this.#pointAt(line);
  }

  async stop() {
    await Promise.all([...this.#open].map(python.stop));
  }

  /** End whatever is running, and clear what it has shown. False if a later press has overtaken this. */
  async clear() {
    const press = ++this.#presses;
    await this.stop();
    if (press !== this.#presses) return false;
    this.#printed.replaceChildren();
    this.#printed.hidden = true;
    this.say("");
    return true;
  }

  /** As `clear`, for the table alone. */
  async closeTable() {
    const press = ++this.#presses;
    await python.stop(this.#lastTable);
    return press === this.#presses;
  }

  /**
   * Ask Python. What it prints, its errors and its table are shown here, and `listener` hears all.
   * @param {string} name @param {object} fields @param {Listener} [listener]
   */
  ask(name, fields, listener) {
    /** @type {Promise<{ show: Listener, close: () => void }> | null} */
    let table = null;
    const id = python.ask(name, fields, (news) => {
      if (news.printed) this.#print(String(news.printed));
      if (news.mistake) this.say(String(news.mistake[0]), "bad", Number(news.mistake[1]));
      if (news.parts) {
        table ??= this.#table(id, name !== "check"); // a verdict must stay in view
        table.then(({ show }) => show(news.parts));
      }
      if (news.done) {
        this.#open.delete(id);
        this.#stop.disabled = this.#open.size === 0;
        table?.then(({ close }) => close());
      }
      listener?.(news);
    });
    if (name === "replay") this.#lastTable = id;
    this.#open.add(id);
    this.#stop.disabled = false;
  }

  /** Python caps it, but the reader's code could get round that. @param {string} text */
  #print(text) {
    this.#printed.hidden = false;
    if (this.#printed.childNodes.length < 1000) this.#printed.append(text.slice(0, 30_000));
  }

  /** @param {number} id @param {boolean} scrolls */
  async #table(id, scrolls) {
    this.#lastTable = id;
    const [main, table, style] = await Promise.all(
      ["in-frame-table.js", "table.js", "table.css"].map(textOf),
    );
    const { frame, port } = sandbox([main, table], { style });
    const theme = () => port.postMessage({ light: document.body.dataset.jpThemeLight });
    const watcher = new MutationObserver(theme);
    watcher.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
    theme();
    port.onmessage = ({ data: { message, height } }) => {
      if (message) python.tell(id, "click", { message });
      if (!height) return;
      const isNew = !frame.style.height;
      frame.style.height = `${Number(height)}px`;
      if (isNew && scrolls) frame.scrollIntoView({ block: "start" });
    };
    this.tablePlace.replaceChildren(Object.assign(frame, { title: "Your bot’s table" }));
    return {
      show: (/** @type {object} */ parts) => port.postMessage({ parts }),
      close() {
        watcher.disconnect();
        frame.remove();
      },
    };
  }
}
