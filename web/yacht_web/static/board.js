// Reading the card and the dice on the page, as they will be once the waiting taps have been made.

import { entered } from "./entered.js";
import { boxesInAColumn, drawn, filledBy, isTable, scoreIn, spareOf, unpriced } from "./prediction.js";
import { all, find, one, page } from "./page.js";
import { said } from "./words.js";

/** @typedef {import("./prediction.js").Prediction} Prediction @typedef {import("./prediction.js").View} View */

/** @param {string | undefined} cell Such as "1-5". */
export const buttonOf = (cell) => (cell ? find(`#cell-${cell}`) : null);

/** @param {HTMLElement} button */
export const cellOf = (button) => button.id.slice("cell-".length);

/** @param {string} cell */
export const seatOf = (cell) => parseInt(cell);

/** Among its card's cells. @param {string} cell */
export const numberOf = (cell) => Number(cell.split("-")[1]);

export const isInColumns = () => drawn().weights.length > 1;

/** @param {number} seat */
export const headOf = (seat) => one(`#seat-${seat}`, page.main);

/** @param {number} seat */
export const playerAt = (seat) => find(`#seat-${seat}`)?.dataset.player ?? "";

/** In the adviser, the dice's offers have a column of their own. @param {string} cell @param {View} view */
export const takesDice = (cell, view) =>
  isTable() ? seatOf(cell) === view.seat : "takesDice" in headOf(seatOf(cell)).dataset;

/** @param {string} cell */
export const labelOf = (cell) => buttonOf(cell)?.dataset.label ?? buttonOf(cell)?.closest("tr")?.dataset.label ?? "";

/** Such as "Sixes" or "Ann's Sixes". @param {string} cell */
export function nameOf(cell) {
  const label = labelOf(cell);
  const isOwn = !isTable() && (seatOf(cell) === 0 || seatOf(cell) >= drawn().seats);
  return isOwn ? label : said("{player}'s {box}", { player: playerAt(seatOf(cell)), box: label });
}

/** What a cell can hold. Waiting taps may have opened it, or armed its card. @param {string} cell @param {View} view */
export function scoresOf(cell, view) {
  const { scores = "", scoresAhead = "", count } = buttonOf(cell)?.dataset ?? {};
  const [seat, { now, savesRolls, rolls, arming }] = [seatOf(cell), drawn()];
  const turnsAhead = filledBy(view, seat) - filledBy(now, seat);
  if (count === "spare" && turnsAhead > 0)
    return upTo(spareOf(now, seat) + (savesRolls ? turnsAhead * (rolls - 1) : 0));
  const firstInColumn = numberOf(cell) - (numberOf(cell) % boxesInAColumn());
  const isArmed = arming !== null && !["", "0"].includes(scoreIn(view.entries[`${seat}-${firstInColumn + arming}`]));
  const isAhead = isArmed || (!scores && turnsAhead > 0);
  return ((isAhead && scoresAhead) || scores).split(" ").filter(Boolean);
}

/** @param {number} most */
export const upTo = (most) => Array.from({ length: most + 1 }, (_, count) => String(count));

/** @param {import("./entered.js").Picker} picker @param {View} view */
export const answersOf = (picker, view) =>
  picker.answers ?? (picker.cell && picker.asks === "score" ? scoresOf(picker.cell, view) : []);

/** What a cell held when its picker opened. Dice that were on their way may have been priced since. @param {import("./entered.js").Picker} picker @param {View} view */
export function scoreSeen({ cell = "", seen = {} }, view) {
  const areSameDice = seen[cell] === unpriced(view.entries[cell]);
  return scoreIn(areSameDice ? view.entries[cell] : seen[cell]);
}

/** These answers are kept on the device, so they are not the words that are shown. */
export const YES_OR_NO = ["Yes", "No"];

export const diceInAHand = () => all("#hand .die").length;

/** With rolls left, there may still be no cell for what they would bring. @param {Prediction} predicted */
export const mayKeep = ({ view, isAsDrawn }) =>
  view.dice.length > 0 && view.rollsLeft > 0 && !(isAsDrawn && find("#hand[data-keeps-nothing]"));

/** The places of the lifted dice: the player's own, or else the advised, or else those kept before. @param {Prediction} predicted */
export function heldIn({ view, isAsDrawn }) {
  if (entered.held) return entered.held;
  const { advises, advised = "" } = find("#hand")?.dataset ?? {};
  if (advises === undefined) return view.rollsLeft ? placesOf(view.kept, view.dice) : [];
  return isAsDrawn ? placesOf([...advised].map(Number), view.dice) : [];
}

/** Advice is on its way, and will lift dice. @param {Prediction} predicted */
export const awaitsAdvice = ({ isAsDrawn }) =>
  !entered.held && Boolean(find(isAsDrawn ? "#hand[data-advises] [data-pending]" : "#hand[data-advises]"));

/** The dice of the last roll that were not kept before it. @param {View} view */
export function freshDice(view) {
  const kept = placesOf(view.kept, view.dice);
  return view.dice.filter((_, place) => !kept.includes(place));
}

/** Only real dice can be corrected. */
export const areDiceReal = () => Boolean(find("#erase"));

/** @param {number[]} faces @param {number[]} dice Both in order. */
function placesOf(faces, dice) {
  let place = -1;
  return faces.map((face) => (place = dice.indexOf(face, place + 1)));
}
