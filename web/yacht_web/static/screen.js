// Putting the server's page on the screen, with the taps that it doesn't have yet painted on it.

import { attach, entered, store } from "./entered.js";
import { fieldsFollow, morph } from "./morph.js";
import { all, askForPage, one, page, root } from "./page.js";
import { paint } from "./paint.js";

const main = one("main", document);
/** @type {(() => void)[]} */
const listeners = [];
let timesShown = 0;

/** @param {() => void} listener */
export const onShown = (listener) => listeners.push(listener);

/** It stays until it is tapped, or the player goes on. @param {string} text */
export function toast(text) {
  one("#toast", document).textContent = text;
}

/** Say what is being waited for; "" for nothing. @param {string} why */
export function busy(why, { mayStop = false } = {}) {
  one("#busy", document).hidden = !why;
  one("#busy-why", document).textContent = why;
  one("#stop", document).hidden = !mayStop;
}

/** Tell a screen reader. @param {string} text */
export function speak(text) {
  one("#spoken", document).textContent = text;
}

/** @param {HTMLElement} drawn A page's main part. */
export function show(drawn, { isOwn = false } = {}) {
  const isNews = timesShown > 0 && !drawn.isEqualNode(page.main);
  timesShown += 1;
  if (drawn.ownerDocument !== document) {
    document.title = drawn.ownerDocument.title;
    const tabs = drawn.ownerDocument.querySelector(".top nav");
    if (tabs) morph(one(".top nav", document), tabs);
  }
  page.main = drawn;
  const { address, blank, sight = "", turn = "" } = root()?.dataset ?? {};
  if (address) {
    attach(address);
    if (blank) localStorage.setItem(blank, address);
    if (isOwn && address !== location.pathname + location.search) history.replaceState(null, "", address);
    const isOthersMove = !isOwn && !entered.outbox.length && turn !== entered.turn;
    if (isOthersMove) Object.assign(entered, { rolled: [], held: null });
    if (isOwn) entered.sight = sight;
    entered.turn = turn;
  }
  draw({ forgetsEdits: isOwn && !entered.outbox.length });
  if (isNews) speak(all("[data-say]").map((each) => each.textContent).join(" "));
  for (const listener of listeners) listener();
}

export function draw({ forgetsEdits = false } = {}) {
  store();
  const painted = /** @type {HTMLElement} */ (page.main.cloneNode(true));
  if (root()) paint(painted);
  const hadFocus = main.contains(document.activeElement);
  morph(main, painted);
  fieldsFollow(main, forgetsEdits);
  const focused = document.activeElement;
  const isLost = !main.contains(focused) || focused?.matches(":disabled, [hidden], [hidden] *");
  if (hadFocus && isLost) focusOn("#felt");
}

/** @param {string} selector */
export function focusOn(selector) {
  all(selector, main)[0]?.focus({ preventScroll: true });
}

/** Fetch this screen again. Returns whether the server answered. */
export async function refresh() {
  const before = timesShown;
  try {
    const { main: drawn, movedTo } = await askForPage(root()?.dataset.address ?? location.href);
    if (movedTo) location.replace(movedTo);
    else if (before === timesShown && !entered.outbox.length) show(drawn);
    return true;
  } catch {
    return false;
  }
}
