// Having the service worker keep a copy of the app, and taking up a newer one between visits.

import { holdWhileOpen, ROOT } from "./in_page.js";
import { failure, status } from "./status.js";

const IN_USE = `${ROOT} edition`;
const CLOSING_MS = 500; // The page that was in this tab before may not have let go yet.

/** Resolves once the files that Python needs can be had. */
export async function keepCopy() {
  const workers = navigator.serviceWorker;
  if (!isSecureContext) {
    failure("This app needs HTTPS. Open it at an address that starts with https.");
    return new Promise(() => {});
  }
  if (!workers) return failure("This browser can't keep the app for use offline. It works while you are online.");

  if (await takeUpNewer()) {
    location.reload();
    return new Promise(() => {});
  }
  holdWhileOpen(IN_USE, "shared");

  const isKept = Boolean(workers.controller);
  const taken = new Promise((done) => workers.addEventListener("controllerchange", done));
  const registering = workers.register(`${ROOT}keeper.js`, { updateViaCache: "none" });
  if (isKept) return void registering.then((each) => each.update()).catch(() => {}); // It may be offline.

  const progress = new BroadcastChannel(`${ROOT} download`);
  progress.onmessage = ({ data }) => status(`Downloading, just this once: ${Math.round(100 * data)}%`);
  status("Downloading, just this once…");
  const installing = (await registering.catch(() => null))?.installing;
  const failed = new Promise((done) =>
    installing?.addEventListener("statechange", () => installing.state === "redundant" && done(null)));
  if (installing && !(await Promise.race([taken, failed]))) {
    failure("The app could not be kept for use offline. Check the connection, and load it again.");
  }
  progress.close();
}

/**
 * Drop the edition in use, if a newer one is whole and no other tab is open. Returns whether it did.
 * This isn't left to the newer worker's `skipWaiting`, which Chromium can put off for minutes.
 */
async function takeUpNewer() {
  const [inUse, newer] = (await caches.keys()).filter((name) => name.startsWith(`${ROOT} `));
  if (!newer || !(await caches.match(`${ROOT}index.html`, { cacheName: newer }))) return false;
  const alone = navigator.locks.request(IN_USE, { signal: AbortSignal.timeout(CLOSING_MS) }, () => caches.delete(inUse));
  return alone.then(() => true, () => false);
}
