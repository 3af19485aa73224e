// The server draws every screen, and knows every rule. The scripts keep what has been tapped
// until the server has it: see "The app's taps" in docs/architecture.md.

import "./forms.js";
import "./touches.js";
import { keepFresh } from "./live.js";
import { page, root } from "./page.js";
import { busy, show } from "./screen.js";

const blank = root()?.dataset.blank;
const remembered = blank === root()?.dataset.address && blank && localStorage.getItem(blank);
if (remembered && remembered !== blank) {
  localStorage.removeItem(blank); // It is remembered again if it opens.
  location.replace(remembered);
} else {
  busy("");
  show(page.main);
  keepFresh();
}
