// Putting the server's page on the screen, with the taps that it doesn't have yet painted on it.

import { newId, onChange } from "./device.js";
import {
  adviserLastUsed,
  chooseDraftOrSnapshot,
  draftToFetch,
  noteDrawn,
  noteRulesUsed,
  setAside,
  showsDraft,
} from "./draft.js";
import { recall } from "./entered.js";
import { host } from "./host.js";
import { fieldsFollow, morph } from "./morph.js";
import { busy, drawAlerts, speak, toast } from "./notices.js";
import { noteLoss, noteMade, waiting } from "./outbox.js";
import { all, askForPage, find, one, page, root } from "./page.js";
import { paint } from "./paint.js";
import { said } from "./words.js";

const main = one("main", document);
/** @type {((isFirst: boolean) => void)[]} */
const listeners = [];
let timesShown = 0;
let visits = 0;
let isOpening = false; // The page has another card than the one that it is to show.

/** @param {(isFirst: boolean) => void} listener */
export const onShown = (listener) => listeners.push(listener);

export const here = () => location.pathname + location.search;

/** @param {HTMLElement} drawn A page's main part. */
export function show(drawn, { isOwn = false, isFirst = false } = {}) {
  const isNews = timesShown > 0 && !drawn.isEqualNode(page.main);
  timesShown += 1;
  if (drawn.ownerDocument !== document) {
    document.title = drawn.ownerDocument.title;
    const tabs = drawn.ownerDocument.querySelector(".top nav");
    if (tabs) morph(one(".top nav", document), tabs);
  }
  page.main = drawn;
  const { address, game = "", taken = "" } = root()?.dataset ?? {};
  for (const { id } of waiting(game)) if (taken.split(" ").includes(id)) noteMade(id);
  isOpening = (isFirst || isOpening) && Boolean(draftToFetch());
  if (address && address !== here() && (isOwn || showsDraft()) && !isOpening)
    history.replaceState(history.state, "", address);
  noteRulesUsed(one(".top nav a", document).getAttribute("href") ?? "");
  draw({ forgetsEdits: isOwn && !waiting(game).length });
  if (isNews)
    speak(
      all("[data-say]")
        .map((each) => each.textContent)
        .join(" "),
    );
  for (const listener of listeners) listener(isFirst);
}

export function draw({ forgetsEdits = false } = {}) {
  recall();
  const painted = /** @type {HTMLElement} */ (page.main.cloneNode(true));
  if (root()) paint(painted);
  if (isOpening)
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

/** @param {string} selector */
export function focusOn(selector) {
  all(selector, document)[0]?.focus({ preventScroll: true });
}

/** Begin on a screen. @param {HTMLElement} drawn */
export function open(drawn) {
  page.main = drawn;
  const lastUsed = adviserLastUsed();
  if (lastUsed) {
    page.main = document.createElement("main");
    main.replaceChildren();
    return void go(lastUsed, { replaces: true });
  }
  chooseDraftOrSnapshot();
  busy("");
  show(drawn, { isFirst: true });
  if (isOpening) refresh();
}

/** Go to another screen. @param {string} url */
export async function go(url, { replaces = false } = {}) {
  if (!host.isInPage) return replaces ? location.replace(url) : location.assign(url);
  const visit = (visits += 1);
  busy(said("Opening…"));
  main.inert = true; // What is tapped now would belong to neither screen.
  const { main: drawn, movedTo } = await askForPage(url);
  if (visit !== visits) return;
  if (replaces) history.replaceState(history.state, "", movedTo ?? url);
  else history.pushState(null, "", movedTo ?? url);
  dispatchEvent(new Event("visit"));
  toast("");
  main.replaceChildren();
  main.inert = false;
  scrollTo(0, 0);
  open(drawn);
  focusOn("main");
}

/** Fetch this screen again. Returns whether the server answered. */
export async function refresh() {
  const [before, draft, game = ""] = [timesShown, draftToFetch(), root()?.dataset.game];
  try {
    const {
      main: drawn,
      status,
      movedTo,
      problem,
    } = await askForPage(draft ?? root()?.dataset.address ?? location.href);
    if (before !== timesShown) return true;
    if (draft !== draftToFetch()) return refresh(); // Another tab has played on.
    if (movedTo) go(movedTo, { replaces: true });
    else if (draft && problem && status === 400) {
      noteLoss({ id: newId(), words: said("your earlier card"), why: problem });
      setAside(game);
    } else if (status >= 500 || (draft && !find("#board", drawn))) return false;
    else {
      if (draft) noteDrawn(draft);
      show(drawn);
    }
    return true;
  } catch {
    return false;
  }
}
