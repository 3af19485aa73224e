// The offline app's first script.
//
// `service_worker.js` keeps one whole edition, and `copy.js` drops that for a newer one.
// `language.js` and `prepare.js` show the last screen at once, so that taps can wait in the outbox while Python wakes.
// `python.js` hands each request to `phone.py`, one at a time. There are no threads, so `workers.js` has a request that
// needs a long solve rehearsed in a second worker. `store.js` mirrors the data and cache folders in IndexedDB before an
// answer leaves, and a Web Lock keeps two tabs from writing at once.

import "./language.js";
import { isAwake, isStandIn } from "./prepare.js";
import "./app.js";
import { kept } from "./device.js";
import { one, root } from "./page.js";
import { go, refresh, show } from "./screen.js";

if (isStandIn) refresh();

addEventListener("pageshow", ({ persisted }) => persisted && location.reload()); // Its worker is gone.
addEventListener("popstate", () => go(location.href, { replaces: true }));

// While this tab wakes, another may be sending the taps.
addEventListener("storage", ({ key }) => {
  const address = root()?.dataset.address ?? "";
  const screen = !isAwake && key?.endsWith(` screen ${address}`) && kept("screen", address);
  if (screen) show(one("main", new DOMParser().parseFromString(screen.text, "text/html")));
});
