// What the offline app is waiting for, and what has gone wrong with it.

import { said } from "./words.js";

const notices = /** @type {HTMLElement} */ (document.getElementById("notices"));

const line = notices.appendChild(
  Object.assign(document.createElement("p"), { id: "status", className: "busy", hidden: true }),
);
line.setAttribute("role", "status");

const NEWS_MS = 6000;
let [waitingFor, news] = ["", ""];

/** News stays for a while, whatever is waited for meanwhile. @param {string} text "" for nothing. */
export function status(text, { isNews = false } = {}) {
  [waitingFor, news] = isNews ? ["", text] : [text, news];
  if (isNews) setTimeout(() => ((news = ""), status(waitingFor)), NEWS_MS);
  line.textContent = [news, waitingFor].join(" ").trim();
  line.hidden = !line.textContent;
}

/** @param {string} task @param {number} fraction */
export const showProgress = (task, fraction) =>
  status(`${task}: ` + said("{figure}%", { figure: Math.round(100 * fraction) }));

/** An installed app has no button to load it again, so this has one. @param {string} text */
export function failure(text, { mayGoOn = false } = {}) {
  status("");
  document.getElementById("failure")?.remove();
  const panel = Object.assign(document.createElement("div"), { id: "failure", className: "toast", role: "alert" });
  const button = Object.assign(document.createElement("button"), {
    textContent: mayGoOn ? said("OK") : said("Try again"),
  });
  button.onclick = () => (mayGoOn ? panel.remove() : location.reload());
  panel.append(Object.assign(document.createElement("p"), { textContent: text }), button);
  notices.prepend(panel);
}
