/**
 * anywidget gives a widget two seconds to load, and after that drops its messages for good. A busy
 * machine takes longer. The model then hears them as any widget's does, and asks for what it missed.
 * @param {Model} model
 */
async function revive(model) {
  const whole = await model.widget_manager?.get_model?.(model.get("own_id"));
  try {
    await whole?._handle_comm_msg?.({ content: { data: {} } }); // which says nothing
  } catch {
    const plain = Object.getPrototypeOf(Object.getPrototypeOf(whole));
    whole.comm?.on_msg(plain._handle_comm_msg.bind(whole));
    whole.comm?.send({ method: "request_state" }, {});
  }
}

/**
 * A widget's module, for any host's model. `start` fills the root element, and its `changed` runs
 * at once and after each change to `traits`. A custom message is a file to download.
 * @param {string} tag @param {string} className @param {string[]} traits @param {Start} start
 */
// biome-ignore lint/correctness/noUnusedVariables: the files joined after this one call it
const mount = (tag, className, traits, start) => ({
  /** @param {{ model: Model }} host */
  initialize({ model }) {
    revive(model).catch(console.warn); // not awaited, as it waits for this to return
  },
  /** @param {{ model: Model, el: HTMLElement }} host */
  render({ model, el }) {
    const root = el.appendChild(Object.assign(document.createElement(tag), { className }));
    // JupyterLab takes the keys of whatever has the focus, unless that very element says not to.
    root.addEventListener("focusin", ({ target }) => {
      /** @type {HTMLElement} */ (target).dataset.lmSuppressShortcuts = "true";
    });
    /** @type {Send} */
    const send = (type, message, buffers) => model.send({ type, ...message }, undefined, buffers);
    const { changed, stop } = start({ model, root, send });
    /** @type {[string, Listener][]} */
    const listeners = ["error", ...traits].map((name) => [`change:${name}`, changed]);
    listeners.push(["msg:custom", (file, buffers) => download(file.name, buffers[0])]);
    for (const listener of listeners) model.on(...listener);
    changed();
    return () => {
      for (const listener of listeners) model.off(...listener);
      stop?.();
    };
  },
});
