// Keeping up with what changes without a tap: other phones' moves, and long solves.

import { entered } from "./entered.js";
import { ask, askForPage, find, pause, root } from "./page.js";
import { outlook } from "./paint.js";
import { busy, draw, refresh, toast } from "./screen.js";

const IDLE_MS = 100;
const LONGEST_WAIT_MS = 25_000; // The server answers within 20 seconds.
const CUT_OFF = "No connection. Trying again…";

export function keepFresh() {
  for (const step of [followTable, followSolve, fetchOutlook, fetchPart]) repeat(step);
}

/** @param {() => Promise<unknown>} step */
async function repeat(step) {
  for (let isCutOff = false; ; await pause(isCutOff ? 1000 : IDLE_MS)) {
    if (document.hidden || entered.outbox.length) continue;
    try {
      await step();
      if (isCutOff && !entered.outbox.length) busy("");
      isCutOff = false;
    } catch {
      isCutOff = true;
      if (!entered.outbox.length) busy(CUT_OFF);
    }
  }
}

let waiting = new AbortController();
let knownVersion = "";
// A connection may have died unnoticed while the phone slept.
document.addEventListener("visibilitychange", () => waiting.abort("woken"));
addEventListener("online", () => waiting.abort("woken"));
addEventListener("visit", () => {
  waiting.abort("woken");
  Object.assign(outlook, { version: "", texts: [] });
});

async function followTable() {
  const api = root()?.dataset.api;
  if (!api) return;
  const [after, asking] = [knownVersion, (waiting = new AbortController())];
  knownVersion = ""; // After a failure, an answer is wanted at once.
  const answer = await ask(`${api}/version?after=${after}`, {}, LONGEST_WAIT_MS, asking).catch((error) => {
    if (asking.signal.reason !== "woken") throw error;
  });
  if (!answer || entered.outbox.length) return;
  const { version, error } = JSON.parse(answer.text);
  if (error) {
    toast(error);
    return pause(2000);
  }
  if (version !== root()?.dataset.version && !(await refresh())) throw new Error(CUT_OFF);
  knownVersion = root()?.dataset.version ?? "";
}

async function followSolve() {
  if (!find("[data-pending]")) return;
  await pause();
  if (!(await refresh())) throw new Error(CUT_OFF);
}

async function fetchOutlook() {
  const { api, version = "", finished } = root()?.dataset ?? {};
  if (!api || version === outlook.version || finished !== undefined) return;
  const { status, text } = await ask(`${api}/outlook`, {}, 5 * LONGEST_WAIT_MS);
  if (status === 202 || root()?.dataset.api !== api) return pause();
  /** @type {{expected?: number[], chances?: number[] | null}} */
  const { expected = [], chances } = JSON.parse(text);
  outlook.version = version;
  outlook.texts = expected.map((score, seat) => ({
    score: `≈${Math.round(score)}`,
    chance: chances ? percent(chances[seat]) : "",
  }));
  draw();
}

/** Only a certainty is shown as one. @param {number} chance */
function percent(chance) {
  const rounded = Math.round(100 * chance);
  return rounded === 0 && chance > 0 ? "<1%" : rounded === 100 && chance < 1 ? ">99%" : `${rounded}%`;
}

/** A part of the page that was left for later, because it may need a solve. */
async function fetchPart() {
  const part = find("[data-from]");
  if (!part?.dataset.from) return;
  const { main, progress, problem } = await askForPage(part.dataset.from);
  if (progress) return pause();
  delete part.dataset.from;
  part.replaceChildren(...(problem ? [problem] : (find(`#${part.id}`, main)?.childNodes ?? [])));
  draw();
}
