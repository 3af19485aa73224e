// What the dice and the cells will be once the taps in the outbox have been made.

import { actionOf, entered } from "./entered.js";
import { all, find, one, page, root } from "./page.js";

// After these there is no telling, so gestures wait for the server's answer.
const UPHEAVALS = ["undo", "swap", "rename", "keeping", "go", "at"];

/** @param {string | null | undefined} digits */
export const facesIn = (digits) => [...(digits ?? "")].map(Number);

/**
 * @typedef {object} Hand
 * @property {number} size
 * @property {number[]} kept
 * @property {number[]} dice A whole roll, or none.
 * @property {number[] | null} unroll The dice just rolled, if that roll can be taken back.
 * @property {number} rollsLeft
 * @property {boolean} isFinal
 * @property {boolean} isAsDrawn The page's advice and offers are for these dice.
 * @property {boolean} isAnyones It is not known whose turn it is.
 */

export const isForeseeable = () =>
  !entered.outbox.some((tap) => isUpheaval(tap) && !tap.unrolls);

/** @param {import("./entered.js").Tap} tap */
const isUpheaval = (tap) => UPHEAVALS.includes(actionOf(tap)) || tap.query === "do=clear-card";

/** @returns {Hand} */
export function foreseenHand() {
  const drawn = find("#hand")?.dataset ?? {};
  const isTable = Boolean(root()?.dataset.api);
  /** @type {Hand} */
  const hand = {
    size: all("#hand .die").length,
    kept: facesIn(drawn.kept),
    dice: facesIn(drawn.dice),
    unroll: drawn.unroll ? facesIn(drawn.unroll) : null,
    rollsLeft: Number(drawn.rollsLeft),
    isFinal: "final" in drawn,
    isAsDrawn: true,
    isAnyones: false,
  };
  const newTurn = { kept: [], dice: [], rollsLeft: Infinity, isFinal: "lastDice" in drawn };

  for (const tap of entered.outbox) {
    const fields = new URLSearchParams(tap.query);
    const action = actionOf(tap);
    const isRollers = Boolean(tap.cell) && (hand.isAnyones || takesDice(cellOf(tap.cell)));
    const changesWhoIsNext = ["write", "clear", "turn"].includes(action) && !hand.dice.length;
    hand.unroll = action === "hint" ? hand.unroll : null;
    if (action === "rolled") {
      hand.unroll = facesIn(fields.get("rolled"));
      hand.dice = [...hand.kept, ...hand.unroll].sort();
      hand.rollsLeft = hand.isFinal ? 0 : hand.rollsLeft - 1;
    } else if (tap.unrolls) {
      Object.assign(hand, { dice: [], rollsLeft: hand.rollsLeft + 1 });
    } else if (action === "keep") {
      Object.assign(hand, { kept: facesIn(fields.get("keep")), dice: [] });
    } else if (action === "box" || (action === "write" && isRollers)) {
      Object.assign(hand, newTurn, { isAnyones: isTable });
    } else {
      hand.isAnyones ||= isTable && changesWhoIsNext && !hand.kept.length;
      hand.isAsDrawn &&= action === "hint";
      continue;
    }
    hand.isAsDrawn = false;
  }
  return hand;
}

/** The places of the lifted dice: the player's own, or else the advised, or else those kept before. @param {Hand} hand */
export function heldIn(hand) {
  if (entered.held) return entered.held;
  const drawn = find("#hand")?.dataset ?? {};
  if (!("advises" in drawn)) return hand.rollsLeft ? placesOf(hand.kept, hand.dice) : [];
  return hand.isAsDrawn ? placesOf(facesIn(drawn.advised), hand.dice) : [];
}

/** Advice is on its way, and will lift dice. @param {Hand} hand */
export const awaitsAdvice = (hand) => !hand.isAsDrawn && !entered.held && Boolean(find("#hand[data-advises]"));

/** @param {number[]} faces @param {number[]} dice Both in order. */
function placesOf(faces, dice) {
  let place = -1;
  return faces.map((face) => (place = dice.indexOf(face, place + 1)));
}

/** @param {string | undefined} id */
export const cellOf = (id) => (id ? find(`#${id}`) : null);

/** @param {HTMLElement} cell */
export const headOf = (cell) => one(`#seat-${cell.dataset.seat}`, page.main);

/** @param {HTMLElement | null} cell */
export const takesDice = (cell) => cell !== null && "takesDice" in headOf(cell).dataset;

/** What a cell holds: "" for nothing. @param {HTMLElement} cell */
export const entryIn = (cell) =>
  entered.outbox.filter((tap) => tap.cell === cell.id).pop()?.entry ?? cell.dataset.entry ?? "";

/** @param {HTMLElement} cell */
export const scoresOf = (cell) => (cell.dataset.scores ?? "").split(" ").filter(Boolean);

/** Such as "Sixes" or "Ann's Sixes". @param {HTMLElement} cell */
export function nameOf(cell) {
  const label = cell.closest("tr")?.dataset.label ?? "";
  return root()?.dataset.api ? `${headOf(cell).dataset.player}'s ${label}` : label;
}
