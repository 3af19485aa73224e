// Having the service worker keep a copy of the app, and taking up a newer one between visits.

import { allKept, keep } from "./device.js";
import { holdWhileOpen, ROOT } from "./in_page.js";
import { failure, showProgress, status } from "./status.js";
import { said } from "./words.js";

const IN_USE = `${ROOT} edition`;
const CLOSING_MS = 500; // The page that was in this tab before may not have let go yet.

/** Resolves once the files that Python needs can be had. @param {boolean} isPlain The app's own address was opened. */
export async function keepCopy(isPlain) {
  const workers = navigator.serviceWorker;
  if (!isSecureContext) {
    failure(said("This app needs HTTPS. Open it at an address that starts with https."));
    return new Promise(() => {});
  }
  if (!workers)
    return failure(said("This browser can't keep the app for use offline. It works while you are online."), {
      mayGoOn: true,
    });

  if (await takeUpNewer()) {
    for (const { address } of allKept("screen")) keep("screen", address, null); // They are of the older edition.
    if (isPlain) history.replaceState(null, "", ROOT); // The newer one may have other rules of its own.
    location.reload();
    return new Promise(() => {});
  }
  holdWhileOpen(IN_USE, "shared");

  const serviceWorker = workers.controller;
  const taken = new Promise((done) => workers.addEventListener("controllerchange", done));
  const registering = workers.register(`${ROOT}keeper.js`, { updateViaCache: "none" });
  if (serviceWorker) registering.then((each) => each.update()).catch(() => {}); // It may be offline.
  if (serviceWorker && (await caches.match(`${ROOT}index.html`))) return void mend(serviceWorker);

  const progress = new BroadcastChannel(`${ROOT} download`);
  const downloading = serviceWorker
    ? said("The browser has cleared the app. Downloading it again")
    : said("Downloading, just this once");
  progress.onmessage = ({ data }) => showProgress(downloading, data);
  status(`${downloading}…`);
  const registration = await registering.catch(() => null);
  const { installing, active } = registration ?? {};
  const failed = new Promise((done) =>
    installing?.addEventListener("statechange", () => installing.state === "redundant" && done(null)),
  );
  const inCharge = serviceWorker ?? active;
  const isKept = inCharge ? await mend(inCharge) : installing && (await Promise.race([taken, failed]));
  if (!isKept)
    failure(said("The app could not be kept for use offline. Open it again while you are online."), { mayGoOn: true });
  else status(said("The app is ready to use with no connection."), { isNews: true });
  progress.close();
}

/** Have whatever the copy lacks fetched again. Any app of the same site can clear it. @param {ServiceWorker} serviceWorker */
function mend(serviceWorker) {
  const { port1, port2 } = new MessageChannel();
  serviceWorker.postMessage("mend", [port2]);
  return new Promise((done) => (port1.onmessage = ({ data: isWhole }) => done(isWhole)));
}

/**
 * Drop the edition in use, if a newer one is whole and no other tab is open. Returns whether it did.
 * This isn't left to the newer worker's `skipWaiting`, which Chromium can put off for minutes.
 */
async function takeUpNewer() {
  const [inUse, newer] = (await caches.keys()).filter((name) => name.startsWith(`${ROOT} `));
  if (!newer || !(await caches.match(`${ROOT}index.html`, { cacheName: newer }))) return false;
  const alone = navigator.locks.request(IN_USE, { signal: AbortSignal.timeout(CLOSING_MS) }, () =>
    caches.delete(inUse),
  );
  return alone.then(
    () => true,
    () => false,
  );
}
