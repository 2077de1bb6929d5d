// The page's one Python. It loads on first use, and starts again after it has been stopped.
import { fetched, pause } from "./make.js";
import { sandbox, textOf } from "./sandbox.js";

const GRACE = 500; // milliseconds in which Python may stop by itself
const CRASHED = "Python stopped, perhaps for want of memory. The next run starts it again.";

/** Says what the page is waiting for: `detail` is `{ words, share }`, or null when nothing is. */
export const loading = new EventTarget();
/** @param {string} [words] @param {number} [share] */
const report = (words, share) =>
  loading.dispatchEvent(new CustomEvent("change", { detail: words ? { words, share } : null }));

/** What fails is tried afresh when it is next asked for. @template T @param {() => Promise<T>} get */
function remembered(get) {
  /** @type {Promise<T> | null} */
  let kept = null;
  return () => {
    kept ??= get().catch((error) => {
      kept = null;
      report();
      throw error instanceof TypeError ? new Error("The server cannot be reached.") : error;
    });
    return kept;
  };
}

export const manifest = remembered(async () => {
  for (; ; await pause(2000)) {
    const found = await (await fetched("manifest.json")).json();
    report(found.wait && found.missing);
    if (!found.missing) return found;
    if (!found.wait) throw new Error(found.missing);
  }
});

const download = remembered(async () => {
  /** @type {[string, string, number][]} */
  const listed = (await manifest()).files;
  const whole = listed.reduce((sum, [, , size]) => sum + size, 0);
  let got = 0;
  /** @param {[string, string, number]} file */
  const get = async ([name, address]) => {
    const counter = new TransformStream({
      transform(piece, out) {
        got += piece.length;
        report("Loading Python…", got / whole);
        out.enqueue(piece);
      },
    });
    return [name, await new Response((await fetched(address)).body?.pipeThrough(counter)).blob()];
  };
  const files = Object.fromEntries(await Promise.all(listed.map(get)));
  return { files, worker: await textOf("in-worker.js"), host: await textOf("in-frame-python.js") };
});

/** @type {Map<number, Listener>} */
const listeners = new Map();
/** @type {Promise<MessagePort> | null} */
let started = null;
/** @type {{ frame: HTMLElement, port: MessagePort } | null} */
let running = null;
let lastId = 0;

/** Ends Python whatever it is doing, and gives every open request this as its last news. @param {object} news */
function kill(news) {
  running?.frame.remove();
  running?.port.close();
  running = started = null;
  report();
  for (const [id] of [...listeners]) hear({ ...news, id, done: true });
}

/** @param {Json} news */
function hear(news) {
  const listener = listeners.get(news.id);
  if (news.done) listeners.delete(news.id);
  listener?.(news);
}

async function launch() {
  const { host, ...given } = await download();
  report("Starting Python…");
  const { frame, port } = sandbox([host], given);
  document.body.append(Object.assign(frame, { hidden: true, title: "Python" }));
  return new Promise((ready, fail) => {
    port.onmessage = ({ data }) => {
      const news = JSON.parse(data);
      if (news.ready) {
        running = { frame, port };
        report();
        ready(port);
      } else if (!news.crashed) hear(news);
      else if (running) kill({ mistake: [CRASHED] });
      else {
        frame.remove();
        fail(new Error(`Python could not start in this browser. ${news.crashed}`));
      }
    };
  });
}

addEventListener("cardlab-stopped", () => kill({ mistake: ["This page has stopped."] }));

export function start() {
  started ??= launch();
  started.catch((error) => kill({ mistake: [error.message] }));
  return started;
}

/** Send more to a request that is open. @param {number} id @param {string} name @param {object} [fields] */
export async function tell(id, name, fields) {
  const port = await start().catch(() => null);
  if (listeners.has(id)) port?.postMessage(JSON.stringify({ ...fields, id, do: name }));
}

/**
 * Make one of worker.py's requests. `listener` gets each piece of news, the last with `done`.
 * @param {string} name @param {object} fields @param {Listener} listener
 */
export function ask(name, fields, listener) {
  listeners.set(++lastId, listener);
  tell(lastId, name, fields);
  return lastId;
}

/** Stop a request. If Python is stuck in someone's code, it is ended and started again. @param {number} id */
export async function stop(id) {
  if (!listeners.has(id)) return;
  if (!running) return hear({ id, done: true, stopped: true });
  tell(id, "end");
  for (let waited = 0; waited < GRACE && listeners.has(id); waited += 20) await pause(20);
  if (listeners.has(id)) {
    kill({ stopped: true });
    start();
  }
}
