// The offline app's first script.

import { here, isStandIn } from "./prepare.js";
import "./app.js";
import { go, refresh } from "./screen.js";

if (isStandIn) refresh();

addEventListener("pageshow", ({ persisted }) => persisted && location.reload()); // Its worker is gone.

let shown = here();
addEventListener("visit", () => (shown = here()));
addEventListener("popstate", () => {
  const board = /** @type {HTMLElement | null} */ (document.querySelector("#board"));
  const isAnAnchor = here() === shown || here() === board?.dataset.address;
  if (!isAnAnchor) go(location.href, { replaces: true });
});
