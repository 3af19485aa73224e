// The service worker: it keeps one whole edition of the app, and serves every address from that.

const worker = /** @type {any} */ (self);
/** The export writes this above. Each file has its hash and size. @type {{version: string, files: Record<string, [string, number]>}} */
const { version, files } = worker.edition;
const ROOT = new URL(worker.registration.scope).pathname;
const EDITION = `${ROOT} ${version}`;

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(download()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(takeOver()));

worker.addEventListener("message", async (/** @type {MessageEvent} */ { ports: [asker] }) => {
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const isAlone = tabs.filter((/** @type {any} */ tab) => tab.url.startsWith(worker.registration.scope)).length < 2;
  if (isAlone) worker.skipWaiting();
  asker.postMessage(isAlone);
});

worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { request } = event;
  const name = new URL(request.url).pathname.slice(ROOT.length);
  const isAScreen = /^(index\.html|play|practice|guide|history|rules|adviser|games\/.*|)$/.test(name);
  if (request.mode === "navigate" && isAScreen) event.respondWith(firstScreen(request));
  else if (name in files) event.respondWith(kept(name).then((found) => found ?? fetch(request)));
});

/** @param {string} name */
const kept = (name) => caches.match(ROOT + name, { cacheName: EDITION });

/** Its addresses are relative, and it may be shown at any depth. @param {Request} request */
async function firstScreen(request) {
  const page = await (await kept("index.html"))?.text();
  const headers = { "content-type": "text/html; charset=utf-8" };
  return page ? new Response(page.replaceAll('="./', `="${ROOT}`), { headers }) : fetch(request);
}

async function download() {
  const [cache, progress] = [await caches.open(EDITION), new BroadcastChannel(`${ROOT} download`)];
  const total = Object.values(files).reduce((sum, [, size]) => sum + size, 0);
  let done = 0;
  await Promise.all(Object.entries(files).map(async ([name, [hash]]) => {
    const earlier = await caches.match(ROOT + name);
    if (earlier && (await hashOf(earlier.clone())) === hash) return cache.put(ROOT + name, earlier);

    const response = await fetch(ROOT + name, { cache: "no-cache" });
    const reader = /** @type {ReadableStream} */ (response.body).getReader();
    const pieces = [];
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      pieces.push(piece.value);
      progress.postMessage((done += piece.value.length) / total);
    }
    const whole = new Response(new Blob(pieces), { headers: { "content-type": typeOf(name) } });
    if ((await hashOf(whole.clone())) !== hash) throw new Error(`${name} is of another edition.`);
    await cache.put(ROOT + name, whole);
  }));
}

async function takeOver() {
  const older = (await caches.keys()).filter((name) => name.startsWith(`${ROOT} `) && name !== EDITION);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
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
    js: "text/javascript", mjs: "text/javascript", css: "text/css", svg: "image/svg+xml", png: "image/png",
    json: "application/json", wasm: "application/wasm", txt: "text/plain; charset=utf-8",
  };
  return types[name.split(".").pop() ?? ""] ?? "application/octet-stream";
}
