// What has been entered in a game, and is not yet a whole tap. It too is kept on the device.

import { keep, kept, newId } from "./device.js";
import { gameWanted } from "./draft.js";

/**
 * @typedef {object} Picker A choice of scores for a cell, or a question about a tap.
 * @property {"score" | "move" | "served" | "roll" | "spare" | "ends_turn" | "dice"} asks
 * @property {string} [cell]
 * @property {string} [from] The cell whose entry is being moved to this one.
 * @property {Record<string, string>} [seen] The entries when it opened, whatever other phones do meanwhile.
 * @property {import("./outbox.js").Tap} [tap] The tap that waits for the answer.
 * @property {string[]} [answers]
 * @property {string} digits Typed on a keyboard.
 *
 * @typedef {{kind: string, value: string}} Gesture
 *
 * @typedef {object} Entered
 * @property {Gesture[]} later Gestures whose meaning depends on an answer that has yet to come.
 * @property {number[]} rolled The dice tapped in, until they are a whole roll.
 * @property {number[] | null} held The places of the dice that the player has lifted, if any.
 * @property {Picker | null} picker
 * @property {string} turn The turn that these belong to, if that is known.
 * @property {string} tab The last to take a gesture. The others only show them.
 */

export const THIS_TAB = newId();

/** @type {Entered} */
export const entered = nothing();

/** @returns {Entered} */
function nothing() {
  return { later: [], rolled: [], held: null, picker: null, turn: "", tab: THIS_TAB };
}

export function recall() {
  Object.assign(entered, nothing(), kept("entered", gameWanted()));
}

/** Change `entered` as it stands on the device. @param {() => void} change */
export function changeEntered(change) {
  recall();
  const asItWas = JSON.stringify(entered);
  change();
  if (asItWas === JSON.stringify(entered)) return; // Writing it back could undo another tab's change.
  const isEmpty = !(entered.later.length || entered.rolled.length || entered.held || entered.picker);
  keep("entered", gameWanted(), isEmpty ? null : entered);
}
