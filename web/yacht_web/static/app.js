// The server draws every screen. These scripts only spare it the taps that change nothing yet.

import "./dice.js";
import "./forms.js";
import { followTable } from "./live.js";
import { refresh } from "./screen.js";

addEventListener("popstate", () => refresh({ onlyIfMoved: true }));
if (document.querySelector("[data-waiting]")) refresh();
followTable();
