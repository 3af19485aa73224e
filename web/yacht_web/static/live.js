// Keeping up with what changes without a tap: other phones' and tabs' moves, and long solves.

import { gameWanted, showsWhatIsWanted } from "./draft.js";
import { busy } from "./notices.js";
import { madeElsewhere, waiting } from "./outbox.js";
import { ask, askForPage, find, pause, root } from "./page.js";
import { outlook } from "./paint_card.js";
import { draw, refresh } from "./screen.js";
import { said } from "./words.js";

const IDLE_MS = 100;
const LONGEST_WAIT_MS = 25_000; // The server answers within 20 seconds.

export function keepFresh() {
  for (const step of [followTable, followTabs, followSolve, fetchOutlook, fetchPart]) repeat(step);
}

const isSending = () => waiting().length > 0;

/** @param {() => Promise<unknown>} step */
async function repeat(step) {
  for (let isCutOff = false; ; await pause(isCutOff ? 1000 : IDLE_MS)) {
    if (document.hidden || (isSending() && step !== followTabs)) continue;
    try {
      await step();
      if (isCutOff && !isSending()) busy("");
      isCutOff = false;
    } catch {
      isCutOff = true;
      if (!isSending()) busy(said("No connection. Trying again…"));
    }
  }
}

async function fetchAgain() {
  if (!(await refresh())) throw new Error("No connection.");
}

let listening = new AbortController();
let knownVersion = "";
// A connection may have died unnoticed while the phone slept.
document.addEventListener("visibilitychange", () => listening.abort("woken"));
addEventListener("online", () => listening.abort("woken"));
addEventListener("visit", () => {
  listening.abort("woken");
  Object.assign(outlook, { version: "", texts: [] });
});

async function followTable() {
  const { api, nextGame } = root()?.dataset ?? {};
  if (!api) return;
  const [after, asking] = [knownVersion, (listening = new AbortController())];
  knownVersion = ""; // After a failure, an answer is wanted at once.
  const query = new URLSearchParams({ after, ...(nextGame !== undefined && { next_game: nextGame }) });
  const answer = await ask(`${api}/version?${query}`, {}, LONGEST_WAIT_MS, asking).catch((error) => {
    if (asking.signal.reason !== "woken") throw error;
  });
  if (!answer || isSending()) return;
  const { version, next_game: next } = JSON.parse(answer.text);
  if (version !== root()?.dataset.version || next !== nextGame) await fetchAgain(); // If there is none, the page says why.
  knownVersion = root()?.dataset.version ?? "";
}

async function followTabs() {
  if (!showsWhatIsWanted() || madeElsewhere(gameWanted()).length) await fetchAgain();
}

async function followSolve() {
  const pending = find("[data-pending]")?.dataset.pending;
  if (pending === undefined) return;
  if (pending !== "at-once") await pause();
  await fetchAgain();
}

async function fetchOutlook() {
  const { api, blank, version = "", finished } = root()?.dataset ?? {};
  if (!api || blank || version === outlook.version || finished !== undefined) return;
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
  return said("{figure}%", {
    figure: rounded === 0 && chance > 0 ? "<1" : rounded === 100 && chance < 1 ? ">99" : rounded,
  });
}

/** A part of the page that was left for later, because it may need a solve. */
async function fetchPart() {
  const part = find("[data-from]");
  if (!part?.dataset.from) return;
  const { main, progress, problem } = await askForPage(part.dataset.from);
  if (progress) return pause();
  delete part.dataset.from;
  if (problem) (part.firstElementChild ?? part).replaceChildren(problem);
  else part.replaceChildren(...(find(`#${part.id}`, main)?.childNodes ?? []));
  draw();
}
