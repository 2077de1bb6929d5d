// A frame with an origin of its own and no network. What runs there has neither the site's cookies
// nor its storage, and gets everything that it needs through one port.
import { fetched, make } from "./make.js";

const POLICY = `default-src 'none'; form-action 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob: data:;
  worker-src blob: data:; style-src 'unsafe-inline'; img-src blob: data:`;
const PAGE = `<!DOCTYPE html><html lang="en"><meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>cardlab</title><body style="margin:0"><div id="table" style="display:flow-root"></div><script>
onmessage = async ({ source, data: { scripts, given }, ports: [port] }) => {
  if (source !== parent) return;
  onmessage = null;
  const load = (text) => import(URL.createObjectURL(new Blob([text], { type: "text/javascript" })));
  const [main, ...others] = await Promise.all(scripts.map(load));
  main.begin(port, given, ...others);
};
</script>`;

/** @type {Map<string, string>} */
const texts = new Map();

/** A file's text, which is kept so that Stop and Run work with no network. @param {string} name */
export async function textOf(name) {
  if (!texts.has(name)) texts.set(name, await (await fetched(name)).text());
  return /** @type {string} */ (texts.get(name));
}

/**
 * Once the frame is in the page, the first script's `begin` gets the port, `given` and the others.
 * @param {string[]} scripts @param {object} given
 * @returns {{ frame: HTMLIFrameElement, port: MessagePort }}
 */
export function sandbox(scripts, given) {
  const { port1: port, port2 } = new MessageChannel();
  const frame = make("iframe");
  frame.sandbox = "allow-scripts allow-forms allow-downloads";
  frame.srcdoc = PAGE;
  const send = () => frame.contentWindow.postMessage({ scripts, given }, "*", [port2]);
  frame.addEventListener("load", send, { once: true });
  return { frame, port };
}
