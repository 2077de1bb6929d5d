// The table's host on a page with no kernel: a model like a widget's, of parts that come as JSON.
// biome-ignore-all lint/correctness/noUnusedVariables: the files joined after this one call it

/** @param {ArrayBuffer} data @returns {Promise<string>} */
const inBase64 = (data) =>
  new Promise((done) => {
    const reader = new FileReader();
    reader.onload = () => done(String(reader.result).split(",")[1] ?? "");
    reader.readAsDataURL(new Blob([data]));
  });

/**
 * `post` sends a message to the table, and `take` is for what comes back.
 * @param {Record<string, Json>} parts @param {(message: object) => void} post
 * @returns {Model & { take: (news: Record<string, Json>) => void }}
 */
function remoteModel(parts, post) {
  /** @type {[string, Listener][]} */
  let listeners = [];
  /** @param {string} event @param {Json[]} details */
  const tell = (event, ...details) => {
    for (const [name, listener] of listeners) if (name === event) listener(...details);
  };
  parts.art = {};
  return {
    get: (name) => parts[name],
    on: (event, listener) => listeners.push([event, listener]),
    off(event, listener) {
      listeners = listeners.filter(([name, other]) => name !== event || other !== listener);
    },
    async send(message, _, [file] = []) {
      post({ ...message, upload: file && (await inBase64(file)) });
    },
    take({ file, art, ...news }) {
      Object.assign(parts.art, art);
      Object.assign(parts, news);
      if (file) {
        tell("msg:custom", file, [Uint8Array.from(atob(file.data), (x) => x.charCodeAt(0))]);
      }
      for (const name of Object.keys(news)) tell(`change:${name}`);
    },
  };
}

/** Draws the table, and says that the page is ready once it has. @param {Model} model */
function showTable(model) {
  const el = /** @type {HTMLElement} */ (document.getElementById("table"));
  new MutationObserver(() => {
    if (el.querySelector(".cl-inner > *")) document.body.dataset.state = "ready";
  }).observe(el, { childList: true, subtree: true });
  cardTable.render({ model, el });
}
