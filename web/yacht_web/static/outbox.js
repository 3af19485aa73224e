// Sending taps: in order, and again and again until each has been answered.

import { actionOf, entered, store } from "./entered.js";
import { askForPage, pause, root } from "./page.js";
import { busy, draw, onShown, refresh, show, toast } from "./screen.js";

const FIRST_PATIENCE_MS = 3000;
const MOST_PATIENCE_MS = 30_000;

let isSending = false;

/** @param {import("./entered.js").Tap} tap */
export function send(tap) {
  entered.outbox.push(tap);
  store();
  sendAll();
}

export async function whenSent() {
  while (entered.outbox.length) await pause(50);
}

async function sendAll() {
  if (isSending || !entered.outbox.length || !root()) return;
  isSending = true;
  while (entered.outbox.length) {
    busy("Sending…");
    const { main, problem } = await answerTo(entered.outbox[0]);
    if (problem) await giveUp(problem);
    else {
      entered.outbox.shift();
      show(main, { isOwn: true });
    }
  }
  isSending = false;
  busy("");
}

/** @param {import("./entered.js").Tap} tap */
async function answerTo(tap) {
  for (let patience = FIRST_PATIENCE_MS; ; patience = Math.min(2 * patience, MOST_PATIENCE_MS)) {
    const { pathname, search } = new URL(root()?.dataset.address ?? "", location.href);
    const query = [search.slice(1), tap.query, `tap=${tap.id}&seen=${entered.sight}`].join("&");
    try {
      const answer = await askForPage(pathname, { method: "POST", body: new URLSearchParams(query) }, patience);
      if (!answer.progress) return answer;
      busy(answer.progress);
    } catch {
      busy("No connection. Your taps are kept, and will be sent.");
    }
    await pause();
  }
}

/** What followed a refused tap may have relied on it, unless it names its own cell. @param {string} problem */
async function giveUp(problem) {
  const [refused, ...rest] = entered.outbox;
  const dropped = rest.filter((tap) => actionOf(tap) !== "write");
  const lost = [refused, ...dropped].map((tap) => tap.words).filter(Boolean);
  if (entered.later.length || entered.rolled.length) lost.push("the taps after that");
  Object.assign(entered, { outbox: rest.filter((tap) => !dropped.includes(tap)), later: [], rolled: [], held: null });
  toast(lost.length ? `${problem} Not entered: ${lost.join("; ")}.` : problem);
  draw({ forgetsEdits: true });
  if (!entered.outbox.length) await refresh();
}

onShown(sendAll); // After a reload, some may be left.
