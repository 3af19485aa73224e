// Asking the worker that runs Python, as one would a server.

import { failure, status } from "./status.js";

export const ROOT = new URL("..", import.meta.url).pathname;

const LONGEST_WAIT_MS = 20_000;

/** @typedef {{status: number, location: string, disposition: string, body: Uint8Array<ArrayBuffer>}} Reply */

/** @type {Worker} */
let python;
let hasAskedToPersist = false;
const saves = new BroadcastChannel(`${ROOT} saves`); // Every worker says here when it has saved.

/** A lock that tells other tabs of this one. @param {string} name @param {LockMode} mode */
export function holdWhileOpen(name, mode = "exclusive") {
  navigator.locks?.request(name, { mode }, () => new Promise((done) => addEventListener("pagehide", done)));
}

export async function wake() {
  status("Waking the solver… You can tap ahead.");
  python = new Worker(new URL("python.js", import.meta.url), { type: "module" });
  // A browser may freeze a page for its Back button. Frozen in the middle of reading the games, the worker
  // would keep every other page from saving.
  addEventListener("pagehide", () => python.terminate());
  await new Promise((done) => {
    python.onerror = () => failure("The solver can't start in this browser. Try a newer one.");
    python.onmessage = ({ data: { task, fraction, fault } }) => {
      if (fault) return failure(`The solver can't start: ${fault}. Load the page again.`);
      status(task && fraction < 1 ? `${task}: ${Math.round(100 * fraction)}%` : "");
      done(null);
    };
  });
}

/** It follows redirects. @param {string} url @param {RequestInit} request */
export async function ask(url, { method = "GET", body, signal }) {
  const target = new URL(url, location.href);
  const after = target.pathname.endsWith("/version") && target.searchParams.get("after");
  const saved = after ? nextSave(signal) : null;
  let reply = await send(method, target, await new Response(body).arrayBuffer());
  if (saved && new TextDecoder().decode(reply.body).includes(`"${after}"`)) {
    await saved;
    reply = await send(method, target);
  }
  if (method === "POST" && target.pathname.includes("/games") && !hasAskedToPersist) {
    hasAskedToPersist = true;
    navigator.storage?.persist?.();
  }
  let movedTo = null;
  while (reply.location) reply = await send("GET", new URL((movedTo = reply.location), target));
  return { ...reply, movedTo };
}

/** @param {string} method @param {URL} target @param {ArrayBuffer} body @returns {Promise<Reply>} */
function send(method, { pathname, search }, body = new ArrayBuffer(0)) {
  const { port1, port2 } = new MessageChannel();
  python.postMessage({ method, address: pathname.slice(ROOT.length - 1) + search, body }, [port2]);
  return new Promise((done) => (port1.onmessage = ({ data }) => done(data)));
}

/** @param {AbortSignal | null | undefined} signal */
function nextSave(signal) {
  return new Promise((done) => {
    saves.addEventListener("message", done, { once: true });
    signal?.addEventListener("abort", done);
    setTimeout(done, LONGEST_WAIT_MS);
  });
}
