// Putting the server's page on the screen, with the taps that it doesn't have yet painted on it.

import { newId, onChange } from "./device.js";
import {
  addressToFetch,
  adviserLastUsed,
  chooseDraft,
  draftOf,
  forget,
  gameWanted,
  noteDrawn,
  noteRulesUsed,
  showsWhatIsWanted,
} from "./draft.js";
import { listHouseRules, noteHouseRules } from "./shelf.js";
import { settle } from "./bounces.js";
import { entered, recall } from "./entered.js";
import { host } from "./host.js";
import { fieldsFollow, morph } from "./morph.js";
import { busy, drawAlerts, speak, toast } from "./notices.js";
import { isOnPage, noteLoss, noteMade, now, waiting } from "./outbox.js";
import { all, askForPage, find, one, page, root } from "./page.js";
import { paint } from "./paint.js";
import { drawn as asDrawn, turnOf } from "./prediction.js";
import { said } from "./words.js";

const main = one("main", document);
/** @type {((isFirst: boolean) => void)[]} */
const listeners = [];
let timesShown = 0;
let visits = 0;

/** The page has another card than the one that it is to show. */
const isOpening = () => !showsWhatIsWanted() && draftOf(gameWanted())?.address !== root()?.dataset.address;

/** @param {(isFirst: boolean) => void} listener */
export const onShown = (listener) => listeners.push(listener);

export const here = () => location.pathname + location.search;

/** @param {HTMLElement} drawn A page's main part. */
export function show(drawn, { isOwn = false, isFirst = false, asOf = now() } = {}) {
  const isNews = timesShown > 0 && !drawn.isEqualNode(page.main);
  timesShown += 1;
  if (drawn.ownerDocument !== document) {
    document.title = drawn.ownerDocument.title;
    const tabs = drawn.ownerDocument.querySelector(".top nav");
    if (tabs) morph(one(".top nav", document), tabs);
  }
  const turnBefore = turnOnPage();
  Object.assign(page, { main: drawn, asOf });
  chooseDraft();
  noteDrawn(drawn);
  noteHouseRules(drawn);
  if (!isOwn && turnBefore && turnBefore !== turnOnPage()) settle();
  const { address, game = "" } = root()?.dataset ?? {};
  for (const { id } of waiting(game).filter(isOnPage)) noteMade(id);
  if (address && address !== here() && (isOwn || history.state?.draft === game))
    history.replaceState(history.state, "", address);
  noteRulesUsed(one(".top nav a", document).getAttribute("href") ?? "");
  draw({ forgetsEdits: isOwn && !waiting(game).length && !entered.picker });
  listHouseRules();
  if (isNews)
    speak(
      all("[data-say]")
        .map((each) => each.textContent)
        .join(" "),
    );
  for (const listener of listeners) listener(isFirst);
}

/** What a tap on this page would mean depends on this. */
function turnOnPage() {
  const { api, finished, nextGame } = root()?.dataset ?? {};
  return api && showsWhatIsWanted() ? [turnOf(asDrawn().now), finished, nextGame].join() : "";
}

export function draw({ forgetsEdits = false } = {}) {
  recall();
  const painted = /** @type {HTMLElement} */ (page.main.cloneNode(true));
  if (root()) paint(painted);
  if (isOpening())
    one("#board", painted).replaceWith(
      Object.assign(document.createElement("p"), { textContent: said("Opening your card…") }),
    );
  const hadFocus = main.contains(document.activeElement);
  morph(main, painted);
  fieldsFollow(main, forgetsEdits);
  drawAlerts();
  const focused = document.activeElement;
  const isLost = !main.contains(focused) || focused?.matches(":disabled, [hidden], [hidden] *");
  if (hadFocus && isLost) focusOn("#tray");
}

onChange(() => root() && draw());
addEventListener("card-turns", () => {
  settle();
  draw();
});

/** @param {string} selector */
export function focusOn(selector) {
  all(selector, document)[0]?.focus({ preventScroll: true });
}

/** Begin on a screen. @param {HTMLElement} drawn */
export function open(drawn, asOf = page.asOf) {
  page.main = drawn;
  const lastUsed = adviserLastUsed();
  if (lastUsed) {
    page.main = document.createElement("main");
    main.replaceChildren();
    return void go(lastUsed, { replaces: true });
  }
  busy("");
  show(drawn, { isFirst: true, asOf });
  if (!showsWhatIsWanted()) refresh();
}

/** Go to another screen. @param {string} url */
export async function go(url, { replaces = false } = {}) {
  if (!host.isInPage) return replaces ? location.replace(url) : location.assign(url);
  const [visit, asOf] = [(visits += 1), now()];
  busy(said("Opening…"));
  main.inert = true; // What is tapped now would belong to neither screen.
  const { main: drawn, movedTo } = await askForPage(url);
  if (visit !== visits) return;
  if (replaces) history.replaceState(movedTo ? null : history.state, "", movedTo ?? url);
  else history.pushState(null, "", movedTo ?? url);
  dispatchEvent(new Event("visit"));
  toast("");
  main.replaceChildren();
  main.inert = false;
  scrollTo(0, 0);
  open(drawn, asOf);
  focusOn("main");
}

/** Fetch this screen again. Returns whether the server answered. */
export async function refresh() {
  const [before, asOf, game, isDraft] = [timesShown, now(), gameWanted(), Boolean(root()?.dataset.blank)];
  try {
    const { main: drawn, status, movedTo, problem } = await askForPage(addressToFetch() ?? location.href);
    if (before !== timesShown) return true;
    if (game !== gameWanted()) return refresh(); // Another tab has begun a draft.
    if (movedTo) {
      forget(game); // A draft that has been saved leads to its game.
      go(movedTo, { replaces: true });
    } else if (draftOf(game) && problem && status === 400) {
      noteLoss({ id: newId(), words: said("your earlier card"), why: problem });
      forget(game);
      draw();
    } else if (status >= 500 || (isDraft && !find("#board", drawn))) return false;
    else show(drawn, { asOf });
    return true;
  } catch {
    return false;
  }
}
