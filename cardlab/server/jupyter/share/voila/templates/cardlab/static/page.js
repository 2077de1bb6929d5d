// Runs the notebook, and shows each cell's outputs as they come.
// body[data-state] goes from "starting" through "running" to "ready", or to "lost".
(() => {
  const WIDGET = "application/vnd.jupyter.widget-view+json";
  const CHART = "application/vnd.plotly.v1+json";
  const { baseUrl, kernelId } = JSON.parse(
    document.getElementById("jupyter-config-data").textContent,
  );
  const state = document.body.dataset;
  const notice = document.querySelector(".site-lost");
  const held = new Map(); // hidden cell -> what draws it: a chart drawn while hidden has no width
  let leaving = false;
  let hasWidgets = false;

  // anywidget gives a widget two seconds to load, and after that drops its messages for good.
  // A slow device that is busy drawing charts takes longer.
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  AbortSignal.timeout = (delay) => timeout(delay === 2000 ? 300_000 : delay);

  async function until(test) {
    while (!test()) await new Promise((resolve) => setTimeout(resolve, 15));
  }

  function lose() {
    if (leaving) return;
    state.state = "lost";
    notice.hidden = false;
  }

  function endKernel() {
    leaving = true;
    const form = new FormData();
    form.append("_xsrf", document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "");
    navigator.sendBeacon(`${baseUrl}voila/api/shutdown/${kernelId}`, form);
  }

  async function draw(manager, output, slot) {
    if (output.output_type === "error") {
      slot.insertAdjacentHTML(
        "beforeend",
        '<p class="site-error">This part of the page failed. The server’s log says why.</p>',
      );
      return;
    }
    const data = output.data ?? { "text/plain": output.text };
    if (data[WIDGET]) {
      // Models come down another socket, and the manager would wait only two seconds for one.
      await until(() => manager.has_model(data[WIDGET].model_id));
    }
    if (data[CHART]) data[CHART].config = { ...data[CHART].config, responsive: true };
    const { rendermime } = manager;
    const type = rendermime.preferredMimeType(data, "any");
    if (!type) return;
    const view = rendermime.createRenderer(type);
    view.node.dataset.mimeType = type;
    // A responsive chart fills its container, and would spill out of one that has no height.
    if (data[CHART]?.layout?.height) view.node.style.height = `${data[CHART].layout.height}px`;
    view.constructor.attach(view, slot);
    await view.renderModel(
      rendermime.createModel({ data, metadata: output.metadata, trusted: true }),
    );
  }

  async function fill(manager, index, outputs) {
    const slot = document.querySelector(`[data-cell="${index}"]`);
    if (!slot) return;
    hasWidgets ||= outputs.some((output) => output.data?.[WIDGET]);
    const drawAll = async () => {
      for (const output of outputs) await draw(manager, output, slot).catch(console.error);
      slot.removeAttribute("aria-busy");
    };
    if (slot.parentElement.hidden) held.set(slot.parentElement, drawAll);
    else await drawAll();
  }

  function unhide(cell) {
    if (cell.dataset.reveal === "all") cell.previousElementSibling.hidden = true;
    cell.hidden = false;
    held.get(cell)?.();
  }

  // A cell tagged "reveal" waits for the nearest prediction above it, and "reveal-all" for them all.
  function reveal() {
    let made = false;
    let all = true;
    for (const cell of document.querySelectorAll(".site-cell")) {
      if (cell.hidden && (cell.dataset.reveal === "all" ? all && made : made)) unhide(cell);
      const prediction = cell.querySelector("[data-predicted]");
      if (prediction || "asks" in cell.dataset) {
        made = prediction?.dataset.predicted === "true";
        all &&= made;
      } else if (!("reveal" in cell.dataset) && cell.querySelector("[aria-busy]")) {
        made = false; // this cell may yet turn out to hold a prediction
      }
    }
  }

  function runCells(manager) {
    const url = new URL(`${baseUrl}voila/execution/${kernelId}`, location.href);
    const socket = new WebSocket(url.href.replace(/^http/, "ws"));
    let drawn = Promise.resolve();
    return new Promise((resolve, reject) => {
      socket.onopen = () =>
        socket.send(JSON.stringify({ action: "execute", payload: { kernel_id: kernelId } }));
      socket.onclose = reject;
      socket.onmessage = (event) => {
        const { action, payload } = JSON.parse(event.data);
        if (action === "execution_error") reject();
        if (action !== "execution_result") return;
        const outputs = payload.output_cell.outputs ?? [];
        drawn = drawn.then(() => fill(manager, payload.cell_index, outputs)).then(reveal);
        if (payload.cell_index + 1 === payload.total_cell) {
          resolve(drawn);
          socket.close();
        }
      };
    });
  }

  // On a resize, plotly takes a chart's height from its container, which has none of its own.
  function holdChartHeights() {
    for (const chart of document.querySelectorAll(".js-plotly-plot")) {
      if (chart.offsetHeight) chart.style.height ||= `${chart.offsetHeight}px`;
    }
  }

  // Jupyter's renderers send every link to a new tab, where it would take a second seat.
  function stayInTab(event) {
    const link = event.target.closest?.(".jp-RenderedHTMLCommon a");
    if (link?.origin === location.origin) link.target = "_self";
  }

  function watch(kernel) {
    kernel.statusChanged.connect((_, status) => {
      if (["dead", "restarting", "autorestarting"].includes(status)) lose();
    });
    // After a gap in the network, the kernel is still there and the page carries on.
    kernel.connectionStatusChanged.connect((_, status) => {
      if (!leaving && state.state !== "lost") notice.hidden = status === "connected";
    });
    // A socket is slow to notice a silent gap, so each click or Enter sounds the server out.
    const icon = document.querySelector("link[rel=icon]").href;
    const isThere = () =>
      fetch(icon, { cache: "no-store", signal: AbortSignal.timeout(5000) }).then(Boolean, () => leaving);
    let sounding = false;
    async function sound() {
      if (sounding || leaving) return;
      sounding = true;
      while (!(await isThere())) {
        notice.hidden = false;
        await new Promise((resolve) => setTimeout(resolve, 1000));
      }
      sounding = false;
      if (state.state !== "lost" && kernel.connectionStatus === "connected") notice.hidden = true;
    }
    addEventListener("click", sound, true);
    addEventListener("keydown", (event) => event.key === "Enter" && sound(), true);
    addEventListener("offline", sound);
  }

  async function start() {
    await until(() => window.jupyterapp);
    const manager = window.jupyterapp.widgetManager;
    if (!manager) return lose();
    await until(() => manager.kernel.connectionStatus === "connected" || manager.kernel.isDisposed);
    watch(manager.kernel);
    await until(() => manager.restoredStatus);
    state.state = "running";
    await runCells(manager);
    if (state.state === "running") state.state = "ready";
    if (location.hash && !scrollY) document.getElementById(location.hash.slice(1))?.scrollIntoView();
    if (!hasWidgets) {
      endKernel(); // nothing on this page will call on it again, so its seat is freed
      manager.kernel.dispose();
    }
  }

  notice.querySelector("button").addEventListener("click", () => location.reload());
  for (const note of document.querySelectorAll(".site-held")) {
    note.querySelector("button").addEventListener("click", () => unhide(note.nextElementSibling));
  }
  addEventListener("cardlab-predicted", reveal);
  addEventListener("click", stayInTab);
  addEventListener("resize", holdChartHeights);
  addEventListener("beforeunload", () => (leaving = true));
  addEventListener("pagehide", endKernel); // phones send no beforeunload, which Voila waits for
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  start().catch(lose);
})();
