// Takes the page away when the server says that it is no longer so, as after a hand-over.
// It never reloads by itself, which could put an old cookie in the place of a new one.
const { stamp = "", socket: path = "" } = document.getElementById("stop")?.dataset ?? {};
const address = new URL(path, location.href);
const page = location.pathname.split("/").filter(Boolean).pop() ?? "";
address.search = String(new URLSearchParams({ stamp, page }));
const RETRY = 1000;
const SENDING = 3000; // the page whose form caused the stop is about to be left anyway
let sentAt = -SENDING;

/** @param {string} tag @param {object} properties */
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @param {string} why */
function stop(why) {
  const notice = make("div", { className: "site-prose", role: "alert" });
  const onclick = () => location.replace(location.pathname + location.search);
  notice.append(
    make("h1", { textContent: "This page has stopped" }),
    make("p", { textContent: `${why} Reload it to carry on.` }),
    make("button", { className: "site-button", textContent: "Reload", onclick }),
  );
  document.getElementById("page")?.replaceChildren(notice);
  document.title = "Stopped · cardlab";
  document.body.className = "site site-message";
  document.body.dataset.state = "lost";
  dispatchEvent(new Event("cardlab-stopped"));
}

function listen() {
  const socket = new WebSocket(address.href.replace(/^http/, "ws"));
  socket.onclose = () => setTimeout(listen, RETRY * (1 + Math.random()));
  socket.onmessage = ({ data }) => {
    socket.onclose = null;
    const wait = sentAt + SENDING - performance.now();
    if (wait > 0) setTimeout(stop, wait, data);
    else stop(data);
  };
}

addEventListener("submit", (event) => {
  if (!event.defaultPrevented) sentAt = performance.now();
});
addEventListener("pageshow", (event) => event.persisted && location.reload());
listen();

export {};
