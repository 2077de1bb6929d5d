// The table's host on a page with no kernel: a model like a widget's, over a socket that reconnects.

// The server sends a beat each second. Silence is counted in ticks and not by the clock, so that a
// page which was itself busy or asleep first reads what has come meanwhile.
const TICK = 250;
const SILENT_TICKS = 12;

/** @param {ArrayBuffer} data @returns {Promise<string>} */
const inBase64 = (data) =>
  new Promise((done) => {
    const reader = new FileReader();
    reader.onload = () => done(String(reader.result).split(",")[1] ?? "");
    reader.readAsDataURL(new Blob([data]));
  });

/** @param {string} base @param {string} path @returns {Model} */
function socketModel(base, path) {
  /** @type {Record<string, Json>} */
  const parts = { base, art: {}, connections: 0 };
  /** @type {[string, Listener][]} */
  let listeners = [];
  /** @type {WebSocket} */
  let socket;
  let silent = 0;

  /** @param {string} event @param {Json[]} details */
  const tell = (event, ...details) => {
    for (const [name, listener] of listeners) if (name === event) listener(...details);
  };
  /** @param {Record<string, Json>} news */
  const take = ({ file, art, beat, ...news }) => {
    Object.assign(parts.art, art);
    Object.assign(parts, news);
    if (beat) socket.send("");
    if (file) tell("msg:custom", file, [Uint8Array.from(atob(file.data), (x) => x.charCodeAt(0))]);
    for (const name of Object.keys(news)) tell(`change:${name}`);
  };
  const lose = () => {
    socket.onmessage = socket.onclose = null;
    socket.close();
    silent = SILENT_TICKS + Math.floor(3 * Math.random()); // a class does not all return at once
    take({ offline: true });
  };
  const connect = () => {
    socket = new WebSocket(new URL(base + path, location.href).href.replace(/^http/, "ws"));
    let first = true;
    silent = -SILENT_TICKS;
    socket.onclose = lose;
    socket.onmessage = ({ data }) => {
      const fresh = { offline: false, connections: parts.connections + 1 };
      take({ ...(first && fresh), ...JSON.parse(data) });
      [first, silent] = [false, 0];
    };
  };

  connect();
  const ticking = setInterval(() => {
    if (++silent === SILENT_TICKS) lose();
    else if (silent > SILENT_TICKS + 2) connect();
  }, TICK);
  addEventListener("pagehide", lose); // the seat is then seen to be empty at once
  addEventListener("cardlab-stopped", () => {
    clearInterval(ticking);
    lose();
  });
  return {
    get: (name) => parts[name],
    on: (event, listener) => listeners.push([event, listener]),
    off(event, listener) {
      listeners = listeners.filter(([name, other]) => name !== event || other !== listener);
    },
    async send(message, _, [file] = []) {
      const upload = file && (await inBase64(file));
      if (!parts.offline) socket.send(JSON.stringify({ ...message, upload }));
    },
  };
}

function openTable() {
  const el = /** @type {HTMLElement} */ (document.getElementById("table"));
  const model = socketModel(el.dataset.base ?? "/", el.dataset.socket ?? "");
  const ready = () => {
    document.body.dataset.state = "ready";
  };
  const first = () => {
    model.off("change:offline", first);
    cardTable.render({ model, el });
  };
  model.on("change:offline", first);
  new MutationObserver(() => el.querySelector(".cl-inner > *") && ready()).observe(el, {
    childList: true,
    subtree: true,
  });
}

openTable();
