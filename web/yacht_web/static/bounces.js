// A tap never acts on something that has just appeared under the finger, be it on this page or the next.

const DOUBLE_TAP_MS = 500; // That of most systems.
const NOTICING_MS = 300; // What appears less long before a tap can't have been aimed at.
const NEAR_PIXELS = 24;
const LAST_TAP = "last tap";

/** Another tap on one of these means what the first did, and is often wanted at once. */
const REPEATABLE = [
  "[data-gesture=digit]",
  "[data-gesture=erase]",
  "[data-gesture=hold]",
  "input, select, textarea, label",
];

/** @type {{x: number, y: number, time: number, kind: number, under: string} | null} */
let last = JSON.parse(sessionStorage.getItem(LAST_TAP) ?? "null");
/** When the last tap's spot last came to hold something else. */
let changedAt = last ? Date.now() : 0;
if (last) last.kind = -1;

/** @param {Element | null} element */
function describe(element) {
  const control = element?.closest("a, button, summary, label, input, select");
  return control ? [control.tagName, control.id, control.getAttribute("href"), control.textContent].join() : "";
}

/** @param {MouseEvent} tap */
const kindOf = ({ target }) => REPEATABLE.findIndex((each) => target instanceof Element && target.closest(each));

/** @param {MouseEvent} tap */
function isBounce(tap) {
  if (!last || !tap.detail || Math.hypot(tap.clientX - last.x, tap.clientY - last.y) > NEAR_PIXELS) return false;
  if (last.kind >= 0 && last.kind === kindOf(tap)) return false;
  const [sinceTap, sinceChange] = [last.time, changedAt].map((time) => Date.now() - time);
  return sinceTap >= 0 && (sinceTap < DOUBLE_TAP_MS || sinceChange < NOTICING_MS);
}

// A slow answer can put something new under a finger that is about to tap again.
new MutationObserver(() => {
  if (!last) return;
  const under = describe(document.elementFromPoint(last.x, last.y));
  if (under !== last.under) [last.under, changedAt] = [under, Date.now()];
}).observe(document.documentElement, { subtree: true, childList: true, attributeFilter: ["hidden"] });

// A field takes the focus, and a list opens, before any click.
addEventListener("mousedown", (tap) => isBounce(tap) && tap.preventDefault(), true);

addEventListener(
  "click",
  (tap) => {
    if (isBounce(tap)) {
      tap.preventDefault();
      return tap.stopImmediatePropagation();
    }
    if (!tap.detail) return;
    const under = describe(/** @type {Element} */ (tap.target));
    [last, changedAt] = [{ x: tap.clientX, y: tap.clientY, time: Date.now(), kind: kindOf(tap), under }, 0];
  },
  true,
);

addEventListener("pagehide", () => sessionStorage.setItem(LAST_TAP, JSON.stringify(last)));

let settling = 0;

/** The turn has changed by itself, so for a moment its controls take no tap. */
export function settle() {
  document.body.classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => document.body.classList.remove("settling"), NOTICING_MS);
}
