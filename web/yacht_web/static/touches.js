// From fingers and keys to gestures.

import "./bounces.js";
import { gameWanted } from "./draft.js";
import { gesture } from "./gestures.js";
import { host } from "./host.js";
import { waiting } from "./outbox.js";
import { root } from "./page.js";
import { focusOn, go } from "./screen.js";
import { whenSent } from "./sender.js";
import { choose } from "./words.js";

const KEYS = new Map([
  ["Backspace", "erase"],
  ["Escape", "close"],
  ["Enter", "enter"],
]);

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element)) return;
  const link = event.target.closest("a[href]");
  if (link) follow(link, event);

  const button = event.target.closest("[data-gesture]");
  if (!(button instanceof HTMLElement)) return;
  const { gesture: kind = "", value = button.id } = button.dataset;
  if (button.matches(".move, #save *")) scrollTo(0, 0);
  const isByKey = event.detail === 0;
  if (!isByKey || ["cell", "box", "keep"].includes(kind)) focusOn("#tray"); // Enter must not press it again.
  gesture(kind, value);
});

/** @param {Element} link One in a graph is no HTML anchor. @param {MouseEvent} event */
function follow(link, event) {
  const href = link.getAttribute("href") ?? "";
  if (link.matches(".languages a")) {
    event.preventDefault();
    return choose(link.getAttribute("lang") ?? "");
  }
  const mustWait = waiting(gameWanted()).length > 0;
  if (!(href.startsWith("#") || mustWait || host.isInPage) || href.startsWith("blob:")) return;
  event.preventDefault();
  if (!href.startsWith("#"))
    return whenSent().then(() => (link.hasAttribute("download") ? host.download(href) : go(href)));
  // It only scrolls, so that Back never has two addresses for one screen.
  document.querySelector(href)?.scrollIntoView();
  document.querySelector(href)?.setAttribute("tabindex", "-1");
  focusOn(href);
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!root() || !(target instanceof HTMLElement) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("select, textarea, input:not([type=checkbox], [type=radio])")) return;
  const kind = /^[0-9+]$/.test(key) ? "digit" : KEYS.get(key);
  if (!kind || (kind === "enter" && target.matches("a, summary, button:not(.die)"))) return;
  event.preventDefault();
  if (event.repeat && kind !== "erase") return;
  if (kind === "digit") focusOn("#tray");
  gesture(kind, key);
});
