// The worker that runs the app's Python. No answer leaves it before what that changed is stored.

import { openStore } from "./store.js";

const ROOT = new URL("..", import.meta.url).pathname;
const RUNTIME = new URL("../runtime/", import.meta.url).href;
const [GAMES, TABLES] = ["/data", "/app/tables"];
const PROGRESS_EVERY_MS = 100;

// Pyodide avoids a crash of iOS (WebKit bug 293113). It knows an iPad from a Mac only by its touch points, which a
// worker is not told, so the page gives them as the worker's name.
Object.defineProperty(navigator, "maxTouchPoints", { value: Number(self.name) });

/** Pyodide only logs it if WebAssembly fails to start, and then waits for ever. @type {Promise<never>} */
const failureToStart = new Promise((_, fail) => {
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...given) =>
    instantiate(...given).catch((error) => (fail(error), new Promise(() => {})));
});

const saves = new BroadcastChannel(`${ROOT} saves`);
let queue = wake().catch(wake); // WebKit's WebAssembly now and then crashes while Python starts.
queue.then(
  () => postMessage({}),
  (error) => postMessage({ fault: String(error).slice(-300) }),
);

onmessage = ({ data, ports: [asker] }) => {
  queue = queue.then(async (app) => {
    // Between reading a game and storing it, no other worker may.
    const work = () => answer(app, data);
    const saves = data.method !== "GET" && !data.isRehearsal;
    asker.postMessage(await (saves ? navigator.locks.request(`${ROOT} games`, work) : work()));
    return app;
  });
  queue.catch(() => {}); // The page has been told.
};

async function wake() {
  const unpacking = fetch(`${RUNTIME}app.bin`).then(({ body }) =>
    new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer(),
  );
  const { loadPyodide } = await import(`${RUNTIME}pyodide.mjs`);
  const python = await Promise.race([failureToStart, loadPyodide({ indexURL: RUNTIME })]);

  const packed = new Uint8Array(await unpacking);
  let start = packed.indexOf(10) + 1;
  for (const [name, size] of Object.entries(JSON.parse(new TextDecoder().decode(packed.subarray(0, start))))) {
    python.FS.mkdirTree(`/app/${name}`.replace(/\/[^/]*$/, ""));
    python.FS.writeFile(`/app/${name}`, packed.subarray(start, (start += size)), { canOwn: true });
  }
  const store = await openStore(`${ROOT} files`, python.FS, [GAMES, TABLES]);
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

/**
 * A rehearsal is for what it solves, and changes no game.
 * @param {Awaited<ReturnType<typeof wake>>} app @param {import("./workers.js").Request} request
 */
async function answer({ python, phone, store }, { method, address, body, isPatient = false, isRehearsal, language }) {
  try {
    await store.catchUp();
  } catch (error) {
    return { status: 503, cause: String(error) };
  }
  try {
    const given = python.toPy(new Uint8Array(body));
    const answered = await phone.answer(method, address, given, isPatient, language);
    const [status, location, disposition, content, putOff] = answered.toJs();
    for (const proxy of [given, answered]) proxy.destroy();
    try {
      if ((await store.save(isRehearsal ? TABLES : "/")) && method !== "GET") saves.postMessage(null);
    } catch (error) {
      if (method !== "GET") return { status: 507, cause: String(error) };
    }
    return { status, location, disposition, body: content, putOff };
  } catch (error) {
    const hasDied = /** @type {any} */ (error)?.type === undefined; // Python's own errors have one.
    setTimeout(() => postMessage({ hasDied }));
    return { status: 500, cause: String(error).trim().split("\n").pop() };
  }
}
