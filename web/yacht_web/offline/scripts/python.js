// The worker that runs the app's Python. No answer leaves it before what that changed is stored.

import { openStore } from "./store.js";

const ROOT = new URL("..", import.meta.url).pathname;
const RUNTIME = new URL("../runtime/", import.meta.url).href;
const PROGRESS_EVERY_MS = 100;

const saves = new BroadcastChannel(`${ROOT} saves`);
let queue = wake();
queue.then(() => postMessage({}), (error) => postMessage({ fault: String(error).slice(-300) }));

onmessage = ({ data, ports: [asker] }) => {
  queue = queue.then(async (app) => {
    // Between reading a game and storing it, no other tab may.
    const work = () => answer(app, data);
    asker.postMessage(await (data.method === "GET" ? work() : navigator.locks.request(`${ROOT} games`, work)));
    return app;
  });
};

async function wake() {
  const unpacking = fetch(`${RUNTIME}app.bin`).then(({ body }) =>
    new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  const { loadPyodide } = await import(`${RUNTIME}pyodide.mjs`);
  const python = await loadPyodide({ indexURL: RUNTIME });

  const packed = new Uint8Array(await unpacking);
  let start = packed.indexOf(10) + 1;
  for (const [name, size] of Object.entries(JSON.parse(new TextDecoder().decode(packed.subarray(0, start))))) {
    python.FS.mkdirTree(`/app/${name}`.replace(/\/[^/]*$/, ""));
    python.FS.writeFile(`/app/${name}`, packed.subarray(start, (start += size)), { canOwn: true });
  }
  const store = await openStore(`${ROOT} files`, python.FS, ["/data", "/app/tables"]);
  // Collecting garbage during the imports would be a good part of the start.
  python.runPython("import gc, sys; gc.disable(); sys.path.insert(0, '/app')");
  const phone = python.pyimport("yacht_web.offline.phone").wake(ROOT, tellProgress);
  python.runPython("gc.freeze(); gc.enable()");
  Object.assign(self, { heapBytes: () => python._module.HEAPU8.length }); // For the benchmark.
  return { python, phone, store };
}

let lastTold = 0;

/** @param {string} task @param {number} fraction */
function tellProgress(task, fraction) {
  if (fraction === 0) lastTold = performance.now();
  if (fraction < 1 && performance.now() - lastTold < PROGRESS_EVERY_MS) return;
  lastTold = performance.now();
  postMessage({ task, fraction });
}

/** @param {Awaited<ReturnType<typeof wake>>} app @param {{method: string, address: string, body: ArrayBuffer}} request */
async function answer({ python, phone, store }, { method, address, body }) {
  try {
    await store.catchUp();
    const given = python.toPy(new Uint8Array(body));
    const answered = await phone.answer(method, address, given);
    const [status, location, disposition, content] = answered.toJs();
    for (const proxy of [given, answered]) proxy.destroy();
    try {
      if ((await store.save()) && method !== "GET") saves.postMessage(null);
    } catch (error) {
      if (method !== "GET") return problem(507, `That could not be saved (${error}). Free some storage on this device.`);
    }
    return { status, location, disposition, body: content };
  } catch (error) {
    postMessage({});
    return problem(500, `The app failed: ${String(error).trim().split("\n").pop()}. Your games are safe.`);
  }
}

/** @param {number} status @param {string} message */
function problem(status, message) {
  const page = `<main><p id="problem" class="notice">${message.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</p></main>`;
  return { status, location: "", disposition: "", body: new TextEncoder().encode(page) };
}
