// Where a card has several columns, only one player's is in view. This says whose.

import { seatOf } from "./board.js";
import { entered } from "./entered.js";
import { find } from "./page.js";
import { cellsThatDiffer, drawn, isTable, turnOf } from "./prediction.js";

/** @typedef {import("./prediction.js").View} View */

const LINGER_MS = 2000; // A card stays so long after its turn, for its owner to check the entry.

/** The card that this tab was asked to show, until the turn moves on. */
const chosen = { seat: 0, turn: "" };

/** The entry that has just ended a turn, while its card stays in view. */
export let latest = "";
let timer = 0;
/** In the adviser, the rivals are next after a turn with dice, but not while the card is being filled in. */
let hasJustScored = false;
/** @type {View | null} */
let lastSeen = null;

addEventListener("visit", () => ([latest, lastSeen] = ["", null]));

/** @param {number} seat @param {View} view */
export function showCard(seat, view) {
  Object.assign(chosen, { seat, turn: turnOf(view) });
  moveOn();
}

export function moveOn() {
  clearTimeout(timer);
  latest = "";
}

/** @param {View} view */
export function seatInView(view) {
  noteTurn(view);
  if (chosen.turn === turnOf(view)) return chosen.seat;
  if (entered.picker?.cell) return seatOf(entered.picker.cell);
  if (isTable()) return latest ? seatOf(latest) : view.seat;
  if (view.dice.length) return find(`#seat-${drawn().seats}[data-takes-dice]`) ? drawn().seats : 0;
  const behind = hasJustScored && !entered.rolled.length && find(".seats .now:not([data-takes-dice])");
  return behind ? Number(behind.dataset.value) : 0;
}

/** @param {View} view */
function noteTurn(view) {
  const before = lastSeen ?? view;
  lastSeen = view;
  hasJustScored = !view.step && (hasJustScored || before.step > 0);
  if (entered.rolled.length || entered.held || (latest && !view.entries[latest])) moveOn();
  if (!isTable() || before.seat === view.seat) return;
  const isNew = (/** @type {string} */ cell) => seatOf(cell) === before.seat && !before.entries[cell];
  moveOn();
  latest = cellsThatDiffer(before, view).find(isNew) ?? "";
  if (latest) timer = setTimeout(() => (moveOn(), entered.picker || dispatchEvent(new Event("card-turns"))), LINGER_MS);
}
