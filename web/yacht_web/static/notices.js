// What the app has to say besides the screen: errors, what was not entered, and what it waits for.

import { onChange } from "./device.js";
import { morph } from "./morph.js";
import { dismiss, losses } from "./outbox.js";
import { add, all, one } from "./page.js";
import { said } from "./words.js";

let toasted = "";

/** It stays until it is tapped, or the player goes on. @param {string} text */
export function toast(text) {
  toasted = text;
  drawAlerts();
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

export function drawAlerts() {
  const shown = one("#alerts", document);
  const wanted = /** @type {HTMLElement} */ (shown.cloneNode());
  const lost = losses();
  if (lost.length) {
    const panel = add(wanted, "div", { id: "lost", className: "toast" });
    const list = add(panel, "ul", { tabIndex: 0 });
    for (const { id, words, why } of lost) {
      const item = add(list, "li", { id: `lost-${id}` });
      add(item, "b", { textContent: said("Not entered: {step}.", { step: words }) });
      item.append(` ${why}`);
    }
    add(panel, "button", { id: "dismiss", textContent: said("OK") });
  }
  if (toasted) add(wanted, "p", { id: "toast", className: "toast", textContent: toasted });
  morph(shown, wanted);
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element) || !["toast", "dismiss"].includes(target.id)) return;
  if (target.id === "dismiss") dismiss(all("#lost li", document).map(({ id }) => id.slice("lost-".length)));
  toast("");
});

onChange(drawAlerts);
