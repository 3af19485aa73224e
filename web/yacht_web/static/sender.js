// Sending every game's taps: in order, and again and again until each has been answered.

import { onChange } from "./device.js";
import { fieldsOf, gameWanted, noteDrawn } from "./draft.js";
import { noteHouseRules } from "./shelf.js";
import { busy } from "./notices.js";
import { isWaiting, noteMade, noteRefused, waiting } from "./outbox.js";
import { askForPage, find, pause, root } from "./page.js";
import { draw, onShown, refresh, show } from "./screen.js";
import { said } from "./words.js";

/** @typedef {import("./outbox.js").Tap} Tap */

const FIRST_PATIENCE_MS = 3000;
const MOST_PATIENCE_MS = 30_000;
const PASSING = [401, 403, 408, 429, 502, 503, 504]; // These say nothing against the tap itself.

let isSending = false;

/** Until the game on the screen has its taps, or they are on the list. */
export async function whenSent() {
  while (waiting(gameWanted()).length) await pause(50);
}

/** @param {string | null} [why] */
const putOff = (why) => [why ?? said("No connection."), said("Your taps are kept.")].join(" ");

const nextTap = () => waiting(gameWanted())[0] ?? waiting()[0];

export async function sendAll() {
  if (isSending || !nextTap()) return;
  isSending = true;
  busy(said("Sending…"));
  for (let patience = FIRST_PATIENCE_MS, tap; (tap = nextTap());) {
    const delay = await attempt(tap, patience).catch(() => putOff());
    busy(delay || said("Sending…"));
    patience = delay ? Math.min(2 * patience, MOST_PATIENCE_MS) : FIRST_PATIENCE_MS;
    if (delay) await pause();
  }
  if (!root() && find(".games")) await refresh(); // A list of games shows their scores.
  isSending = false;
  busy("");
  sendAll();
}

/** Returns why it must be tried again, if it must. @param {Tap} tap @param {number} patience */
async function attempt(tap, patience) {
  const { pathname } = new URL(tap.game, location.href);
  const body = new URLSearchParams([fieldsOf(tap.game), tap.query, `tap=${tap.id}`].join("&"));
  const { main, status, progress, problem } = await askForPage(pathname, { method: "POST", body }, patience);
  const address = find("#board", main)?.dataset.address;
  if (progress) return progress;
  if (PASSING.includes(status) || !(problem || address)) return putOff(problem);

  if (!isWaiting(tap)) return draw(); // Another tab was quicker.
  const isShown = gameWanted() === tap.game;
  if (problem) {
    noteRefused(tap, problem);
    draw({ forgetsEdits: true });
    if (isShown) await refresh();
    return;
  }
  noteMade(tap.id);
  if (isShown) return show(main, { isOwn: true });
  noteDrawn(main);
  noteHouseRules(main);
  draw();
}

onShown(sendAll);
onChange(sendAll);
