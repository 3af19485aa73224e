// Fetching the next screen, and putting it in place without a reload.

const DOUBLE_TAP_MS = 300;
const ASK_AGAIN_MS = 500;
const GIVE_UP_MS = 20_000;
const TOAST_MS = 8000;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let latest = 0; // Only the newest request may draw.
let inFlight = 0;
let toastTimer = 0;
let drawnAt = location.pathname + location.search;

/** @param {number} ms */
export const pause = (ms) => new Promise((done) => setTimeout(done, ms));

export const isBusy = () => inFlight > 0;

/** @param {string} text @param {boolean} stays */
export function toast(text, stays = false) {
  const box = /** @type {HTMLElement} */ (document.getElementById("toast"));
  if (box.textContent !== text) box.textContent = text;
  clearTimeout(toastTimer);
  if (!stays) toastTimer = setTimeout(() => (box.textContent = ""), TOAST_MS);
}

/** Tell a screen reader. @param {string} text */
export function speak(text) {
  /** @type {HTMLElement} */ (document.getElementById("spoken")).textContent = text;
}

/** Draw this address again, keeping whatever is being typed. */
export async function refresh({ onlyIfMoved = false } = {}) {
  if (onlyIfMoved && drawnAt === location.pathname + location.search) return;
  await load(location.href, {}, { keepsTyping: !onlyIfMoved });
}

/**
 * Send what the user did. Resolves to whether it worked.
 * @param {string} url @param {RequestInit} request @param {boolean} isTap
 */
export async function send(url, request, isTap) {
  // The next screen has another button under the finger, so a second tap must not reach it.
  if (isTap) main.classList.add("settling");
  const settled = pause(DOUBLE_TAP_MS);
  const worked = await load(url, request, { isOwn: true, isTap });
  settled.then(() => isBusy() || main.classList.remove("settling"));
  return worked;
}

/** @typedef {{isOwn?: boolean, isTap?: boolean, keepsTyping?: boolean}} Cause */

/** @param {string} url @param {RequestInit} request @param {Cause} cause @returns {Promise<boolean>} */
async function load(url, request, cause) {
  const ticket = ++latest;
  inFlight += 1;
  try {
    for (;;) {
      const response = await fetch(url, { ...request, signal: AbortSignal.timeout(GIVE_UP_MS) });
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      if (ticket !== latest) return false;
      if (!response.ok && cause.isOwn) {
        if (response.status === 409 || main.querySelector("[data-waiting]")) await refresh();
        toast(page.getElementById("problem")?.textContent ?? "That didn't work. Try again.");
        return false;
      }
      if (cause.isOwn) toast("");
      // After a redirect the deed is done, so asking again must not repeat it.
      if (response.redirected) [url, request] = [response.url, {}];
      if (cause.isOwn && !request.method) visit(url);
      draw(page, cause);
      if (response.status !== 202) return response.ok;
      await pause(ASK_AGAIN_MS);
    }
  } catch {
    toast("Can't reach the computer. Check the Wi-Fi, and try again.");
    return false;
  } finally {
    inFlight -= 1;
    if (!cause.isOwn && !isBusy()) main.classList.remove("settling");
  }
}

/** @param {string} url */
function visit(url) {
  const next = new URL(url, location.href);
  if (next.pathname + next.search === location.pathname + location.search) return;
  if (next.pathname !== location.pathname) scrollTo(0, 0);
  history.pushState(null, "", next);
}

/** @param {Document} page @param {Cause} cause */
function draw(page, { isOwn, isTap, keepsTyping }) {
  const focused = document.activeElement;
  const hadFocus = main.contains(focused);
  for (const details of main.querySelectorAll("details[open][id]")) {
    const isDone = isOwn && details.querySelector("form");
    if (!isDone) page.getElementById(details.id)?.setAttribute("open", "");
  }
  const typed = keepsTyping ? [...main.querySelectorAll("details[open] :is(input, select)[id]")] : [];

  main.replaceChildren(...(page.querySelector("main")?.childNodes ?? []));
  document.querySelector(".top nav")?.replaceWith(page.querySelector(".top nav") ?? "");
  document.title = page.title;
  drawnAt = location.pathname + location.search;
  for (const field of typed) restore(field);

  const isAMove = isTap && !focused?.matches("#undo, #add-rival, #drop-rival");
  const same = !isAMove && focused?.id ? document.getElementById(focused.id) : null;
  const next = /** @type {HTMLElement | null} */ (main.querySelector("[data-next]"));
  if (isOwn || hadFocus) (same ?? next ?? main).focus({ preventScroll: true });
  if (isAMove && !document.querySelector("#lessons")) scrollBackToCard();
  speak([...main.querySelectorAll("[data-say]")].map((each) => each.textContent).join(" "));
}

/** @param {Element} old */
function restore(old) {
  const field = document.getElementById(old.id);
  if (field instanceof HTMLInputElement && old instanceof HTMLInputElement) {
    [field.value, field.checked] = [old.value, old.checked];
  } else if (field instanceof HTMLSelectElement && old instanceof HTMLSelectElement) {
    field.value = old.value;
  }
}

/** After a move from further down the page. */
function scrollBackToCard() {
  const card = main.querySelector(".scorecard");
  if (!card || card.getBoundingClientRect().bottom < innerHeight / 3) scrollTo(0, 0);
}
