// Sends a file of work, says what came of it, and shows the lessons as they now stand.
const form = /** @type {HTMLFormElement} */ (document.getElementById("bring"));
const status = /** @type {HTMLElement} */ (document.getElementById("brought"));
const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
const stamp = `?stamp=${form.stamp.value}`;

/** @returns {Promise<{news?: string, trouble?: string}>} */
async function send() {
  const [body, most] = [form.file.files[0], Number(form.dataset.most)];
  if (body.size > most) return { trouble: `A work file is ${most / 1e6} MB at most.` };
  const headers = { "X-XSRFToken": form._xsrf.value };
  const reply = await fetch(form.action + stamp, { method: "POST", headers, body });
  if (!reply.ok) return { trouble: `The server refused the file (error ${reply.status}).` };
  const answer = await reply.json();
  const text = await (await fetch(location.pathname + stamp)).text();
  const lessons = new DOMParser().parseFromString(text, "text/html").getElementById("lessons");
  if (lessons) document.getElementById("lessons")?.replaceWith(lessons);
  return answer;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  button.disabled = true;
  Object.assign(status, { role: "status", className: "", textContent: "Bringing it in…" });
  const { news, trouble } = await send().catch(() => ({
    news: "",
    trouble: "The server could not be reached. Try again: nothing is brought in twice.",
  }));
  status.className = trouble ? "site-error" : "desk-news";
  status.textContent = trouble ?? news ?? "";
  button.disabled = false;
});

export {};
