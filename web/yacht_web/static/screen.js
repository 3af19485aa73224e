// Putting the server's page on the screen, with the taps that it doesn't have yet painted on it.

import { attach, detach, entered, store } from "./entered.js";
import { host } from "./host.js";
import { fieldsFollow, morph } from "./morph.js";
import { all, askForPage, find, one, page, root } from "./page.js";
import { paint } from "./paint.js";

const main = one("main", document);
/** @type {(() => void)[]} */
const listeners = [];
let timesShown = 0;
let visits = 0;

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
  all(selector, document)[0]?.focus({ preventScroll: true });
}

/** Begin on a screen. A blank adviser goes on to the card that it last had. @param {HTMLElement} drawn */
export function open(drawn) {
  const { address, blank } = find("#board", drawn)?.dataset ?? {};
  const remembered = blank && blank === address && localStorage.getItem(blank);
  if (remembered && remembered !== blank) {
    localStorage.removeItem(blank); // It is remembered again if it opens.
    go(remembered, { replaces: true });
  } else {
    busy("");
    show(drawn);
  }
}

/** Go to another screen. @param {string} url */
export async function go(url, { replaces = false } = {}) {
  if (!host.isInPage) return replaces ? location.replace(url) : location.assign(url);
  const visit = (visits += 1);
  busy("Opening…");
  main.inert = true; // What is tapped now would belong to neither screen.
  const { main: drawn, movedTo } = await askForPage(url);
  if (visit !== visits) return;
  history[replaces ? "replaceState" : "pushState"](null, "", movedTo ?? url);
  dispatchEvent(new Event("visit"));
  detach();
  toast("");
  timesShown += 1;
  page.main = document.createElement("main");
  main.replaceChildren();
  main.inert = false;
  scrollTo(0, 0);
  open(drawn);
  focusOn("main");
}

/** Fetch this screen again. Returns whether the server answered. */
export async function refresh() {
  const before = timesShown;
  try {
    const { main: drawn, movedTo } = await askForPage(root()?.dataset.address ?? location.href);
    if (before !== timesShown || entered.outbox.length) return true;
    if (movedTo) go(movedTo, { replaces: true });
    else show(drawn);
    return true;
  } catch {
    return false;
  }
}
