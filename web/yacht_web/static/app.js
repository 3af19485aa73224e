// The server draws every screen, and knows every rule. The scripts keep what has been tapped
// until the server has it: see "The app's taps" in docs/architecture.md.

import "./forms.js";
import "./touches.js";
import { keepFresh } from "./live.js";
import { page } from "./page.js";
import { open } from "./screen.js";

open(page.main);
keepFresh();
