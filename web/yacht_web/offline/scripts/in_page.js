// Asking the worker that runs Python, as one would a server.

import { answer } from "./workers.js";

export const ROOT = new URL("..", import.meta.url).pathname;

const LONGEST_WAIT_MS = 20_000;

const saves = new BroadcastChannel(`${ROOT} saves`); // Every worker says here when it has saved.

/** A lock that tells other tabs of this one. @param {string} name @param {LockMode} mode */
export function holdWhileOpen(name, mode = "exclusive") {
  navigator.locks?.request(name, { mode }, () => new Promise((done) => addEventListener("pagehide", done)));
}

/** A browser may clear the games unless it agrees not to, and the screens then say so. @param {boolean} mayAsk */
export async function checkStorage(mayAsk) {
  const isKept = await (mayAsk ? navigator.storage?.persist?.() : navigator.storage?.persisted?.());
  const { classList } = document.documentElement;
  classList.toggle("may-be-cleared", !isKept);
  // Only Apple's browsers have this, and there an installed app doesn't get the browser's games.
  const { standalone } = /** @type {{standalone?: boolean}} */ (navigator);
  classList.toggle("installs-apart", standalone === false);
  classList.toggle("installed-apart", standalone === true);
}

let hasAskedToPersist = false;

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
  if (method === "POST" && /\/(games|upload|adviser)/.test(target.pathname) && !hasAskedToPersist) {
    hasAskedToPersist = true;
    checkStorage(true);
  }
  let movedTo = null;
  while (reply.location) reply = await send("GET", new URL((movedTo = reply.location), target));
  return { ...reply, movedTo };
}

/** @param {string} method @param {URL} target */
const send = (method, { pathname, search }, body = new ArrayBuffer(0)) =>
  answer({ method, address: pathname.slice(ROOT.length - 1) + search, body });

/** @param {AbortSignal | null | undefined} signal */
function nextSave(signal) {
  return new Promise((done) => {
    saves.addEventListener("message", done, { once: true });
    signal?.addEventListener("abort", done);
    setTimeout(done, LONGEST_WAIT_MS);
  });
}
