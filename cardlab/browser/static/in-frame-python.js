// Runs in a sandbox, and only starts the worker, which so has the sandbox's origin and limits.

/** @param {MessagePort} port @param {{ worker: string, files: Record<string, Blob> }} given */
export function begin(port, { worker, files }) {
  const address = `data:text/javascript,${encodeURIComponent(worker)}`;
  const started = new Worker(address, { type: "module" });
  const { port1: inner, port2 } = new MessageChannel();
  started.onerror = ({ message }) => port.postMessage(JSON.stringify({ crashed: `${message}` }));
  inner.onmessage = ({ data }) => port.postMessage(data);
  port.onmessage = ({ data }) => inner.postMessage(data);
  started.postMessage(files, [port2]);
}
