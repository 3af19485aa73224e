// Having the service worker keep a copy of the app, and taking up a newer one between visits.

import { ROOT } from "./in_page.js";
import { failure, status } from "./status.js";

/** Resolves once the files that Python needs can be had. */
export async function keepCopy() {
  const workers = navigator.serviceWorker;
  if (!isSecureContext) {
    failure("This app needs HTTPS. Open it at an address that starts with https.");
    return new Promise(() => {});
  }
  if (!workers) return failure("This browser can't keep the app for use offline. It works while you are online.");

  const isKept = Boolean(workers.controller);
  const taken = new Promise((done) => workers.addEventListener("controllerchange", done));
  const earlier = await workers.getRegistration(ROOT);
  if (isKept && earlier?.waiting && (await takesOver(earlier.waiting))) {
    await taken;
    location.reload();
    return new Promise(() => {});
  }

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

/** It does so only if no other tab is using the old copy. @param {ServiceWorker} newer */
function takesOver(newer) {
  const { port1, port2 } = new MessageChannel();
  newer.postMessage(null, [port2]);
  return new Promise((done) => (port1.onmessage = ({ data }) => done(data)));
}
