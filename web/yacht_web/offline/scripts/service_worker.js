// The service worker: it downloads a whole edition of the app, and serves every address from the oldest that
// is kept. `copy.js` drops that one when a newer one can take its place.

const worker = /** @type {any} */ (self);
/** The export writes this above. Each file has its hash and size. @type {{version: string, files: Record<string, [string, number]>, firstScreen: string, cleared: Record<string, string>}} */
const { version, files, firstScreen, cleared } = worker.edition;
const ROOT = new URL(worker.registration.scope).pathname;
const EDITION = `${ROOT} ${version}`;

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(download()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("message", (/** @type {any} */ event) =>
  event.waitUntil(
    mend()
      .then(
        () => true,
        () => false,
      )
      .then((isWhole) => event.ports[0].postMessage(isWhole)),
  ),
);

worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { request } = event;
  const name = new URL(request.url).pathname.slice(ROOT.length);
  const isAScreen = /^(index\.html|play|practice|guide|history|rules|adviser|games\/.*|)$/.test(name);
  if (request.mode === "navigate" && isAScreen) event.respondWith(anyScreen());
  else if (request.method === "GET") event.respondWith(kept(name).then((found) => found ?? fetch(request)));
});

/** @param {string} name */
const kept = (name) => caches.match(ROOT + name);

/** Its addresses are relative, and it may be shown at any depth. */
async function anyScreen() {
  const inOwnLanguage = navigator.languages.map((tag) => cleared[tag.split("-")[0]]).find(Boolean) ?? cleared.en;
  const page = (await canStart()) ? ((await (await kept("index.html"))?.text()) ?? firstScreen) : inOwnLanguage;
  return new Response(page.replaceAll('="./', `="${ROOT}`), {
    headers: { "content-type": "text/html; charset=utf-8" },
  });
}

/** The browser may have cleared the files, and then only the host has them. */
async function canStart() {
  const found = await Promise.all(["static/base.css", "static/start.js"].map(kept));
  return (
    found.every(Boolean) || fetch(`${ROOT}keeper.js`, { method: "HEAD", cache: "no-store" }).then(Boolean, () => false)
  );
}

/** If the host has moved on to a newer edition, that fails, and the newer worker fetches its own. */
async function mend() {
  const found = await Promise.all(["index.html", ...Object.keys(files)].map(kept));
  const hasAnother = (await caches.keys()).some((name) => name.startsWith(`${ROOT} `) && name !== EDITION);
  if (!found.every(Boolean) && !hasAnother) await download();
}

async function download() {
  await dropUnused();
  const [cache, progress] = [await caches.open(EDITION), new BroadcastChannel(`${ROOT} download`)];
  const total = Object.values(files).reduce((sum, [, size]) => sum + size, 0);
  let done = 0;

  /** @param {string} name */
  async function keep(name) {
    const [[hash], earlier] = [files[name], await kept(name)];
    if (earlier && (await hashOf(earlier.clone())) === hash) return cache.put(ROOT + name, earlier);

    const response = await fetch(ROOT + name, { cache: "no-store" });
    const reader = /** @type {ReadableStream} */ (response.body).getReader();
    const pieces = [];
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      pieces.push(piece.value);
      progress.postMessage((done += piece.value.length) / total);
    }
    const whole = new Response(new Blob(pieces), { headers: { "content-type": typeOf(name) } });
    if ((await hashOf(whole.clone())) !== hash) throw new Error(`${name} is of another edition.`);
    await cache.put(ROOT + name, whole);
  }

  await Promise.all(Object.keys(files).map(keep));
  await cache.put(`${ROOT}index.html`, new Response(firstScreen)); // Last, so an edition that has it is whole.
}

/** Any edition that was left unfinished, or was never taken up. */
async function dropUnused() {
  const editions = (await caches.keys()).filter((name) => name.startsWith(`${ROOT} `));
  const isInUse = editions[0] && (await caches.match(`${ROOT}index.html`, { cacheName: editions[0] }));
  const unused = editions.slice(isInUse ? 1 : 0).filter((name) => name !== EDITION);
  await Promise.all(unused.map((name) => caches.delete(name)));
}

/** @param {Response} response */
async function hashOf(response) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await response.arrayBuffer()));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Some hosts know no type for a module or for WebAssembly. @param {string} name */
function typeOf(name) {
  /** @type {Record<string, string>} */
  const types = {
    js: "text/javascript",
    mjs: "text/javascript",
    css: "text/css",
    svg: "image/svg+xml",
    png: "image/png",
    json: "application/json",
    wasm: "application/wasm",
    txt: "text/plain; charset=utf-8",
  };
  return types[name.split(".").pop() ?? ""] ?? "application/octet-stream";
}
