// An exported site's service worker. `cardlab export` puts SITE, with its files, above this line.

/** @type {Json} */
const worker = self;
const { scope } = worker.registration;
const CACHE = `cardlab ${scope} ${SITE.version}`;
const PATIENCE = 3000; // milliseconds, for a network that is there but gives nothing
const LASTING = /^browser\/(runtime|cardlab)-/;

/** @param {string} name */
const fresh = (name) =>
  new Request(scope + name, { cache: LASTING.test(name) ? "default" : "no-cache" });

async function install() {
  await (await caches.open(CACHE)).addAll(SITE.files.map(fresh));
  await worker.skipWaiting();
}

async function activate() {
  for (const name of await caches.keys()) {
    if (name.startsWith(`cardlab ${scope} `) && name !== CACHE) await caches.delete(name);
  }
  await worker.clients.claim();
}

/** The host's own file if it can be had, so that a new export shows at once. @param {Request} request @param {string} name */
async function answer(request, name) {
  const kept = await (await caches.open(CACHE)).match(scope + name);
  if (!kept) return fetch(request);
  // A host may have redirected index.html, and a page cannot be opened from such a reply.
  const copy = new Response(kept.body, kept);
  if (LASTING.test(name)) return copy;
  const late = new Promise((done) => setTimeout(done, PATIENCE, copy));
  return Promise.race([
    fetch(request, { cache: "no-cache" }).then(
      (x) => (x.status < 400 ? x : copy),
      () => copy,
    ),
    late,
  ]);
}

worker.oninstall = (/** @type {Json} */ event) => event.waitUntil(install());
worker.onactivate = (/** @type {Json} */ event) => event.waitUntil(activate());
worker.onfetch = (/** @type {Json} */ event) => {
  const path = event.request.url.split(/[?#]/)[0].slice(scope.length);
  const name = path.replace(/(^|\/)$/, "$1index.html");
  if (event.request.url.startsWith(scope) && SITE.files.includes(name)) {
    event.respondWith(answer(event.request, name));
  }
};
