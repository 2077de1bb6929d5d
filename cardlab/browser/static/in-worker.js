// Starts Pyodide from the files that the page has fetched, and joins worker.py to the port.

/** @param {Blob} file */
const load = async (file) =>
  import(`data:text/javascript,${encodeURIComponent(await file.text())}`);

/** @param {Record<string, Blob>} files @param {MessagePort} port @param {Listener} crash */
async function start(files, port, crash) {
  globalThis.fetch = async (address) => {
    const name = String(address).split("/").pop() ?? "";
    if (!(name in files)) throw new TypeError("Code here has no network.");
    const type = name.endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
    return new Response(files[name], { headers: { "Content-Type": type } });
  };
  const { loadPyodide } = await load(files["pyodide.mjs"]);
  const pyodide = await loadPyodide({
    indexURL: "file:///",
    createPyodideModule: (await load(files["pyodide.asm.mjs"])).default,
    lockFileContents: await files["pyodide-lock.json"].text(),
  });
  pyodide._api.on_fatal = crash;
  const extractDir = pyodide._api.sitePackages;
  for (const name of ["libraries.zip", "cardlab.zip"]) {
    pyodide.unpackArchive(await files[name].arrayBuffer(), "zip", { extractDir });
  }
  const post = (/** @type {string} */ text) => port.postMessage(text);
  const receive = pyodide.pyimport("cardlab.browser.worker").start(post, `${extractDir}/own-games`);
  port.onmessage = ({ data }) => receive(data);
  post(JSON.stringify({ ready: true }));
}

self.onmessage = ({ data, ports: [port] }) => {
  self.onmessage = null;
  /** @param {unknown} error */
  const crash = (error) => port.postMessage(JSON.stringify({ crashed: `${error}` }));
  start(data, port, crash).catch(crash);
};

export {};
