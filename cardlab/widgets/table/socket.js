// Joins the page's table to the server, over a socket that reconnects.

// The server sends a beat each second. Silence is counted in ticks and not by the clock, so that a
// page which was itself busy or asleep first reads what has come meanwhile.
const TICK = 250;
const SILENT_TICKS = 12;

/** @param {string} base @param {string} path */
function socketModel(base, path) {
  /** @type {Record<string, Json>} */
  const parts = { base, connections: 0 };
  /** @type {WebSocket} */
  let socket;
  let silent = 0;
  const model = remoteModel(parts, (x) => parts.offline || socket.send(JSON.stringify(x)));

  /** @param {Record<string, Json>} news */
  const take = ({ beat, ...news }) => {
    if (beat) socket.send("");
    model.take(news);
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
  return model;
}

function openTable() {
  const { base = "/", socket = "" } = document.getElementById("table")?.dataset ?? {};
  const model = socketModel(base, socket);
  const first = () => {
    model.off("change:offline", first);
    showTable(model);
  };
  model.on("change:offline", first);
}

openTable();
