// All that the player has entered and the server does not have yet. It outlives redraws and reloads.

import { host } from "./host.js";

/**
 * @typedef {object} Tap A request for the server.
 * @property {string} id The server acts once on each, so it is safe to send again.
 * @property {string} query Its fields.
 * @property {string} words What it is, for Undo and for errors.
 * @property {string} [cell] The cell that it changes.
 * @property {string} [entry] What that cell then holds: "" for nothing.
 * @property {boolean} [unrolls] It is an undo that is known to take back a roll.
 *
 * @typedef {object} Picker A choice of scores for a cell, or a question about a tap.
 * @property {"score" | "move" | "served" | "spare"} asks
 * @property {string} [cell]
 * @property {string} [from] The cell whose entry is being moved to this one.
 * @property {Tap} [tap] The tap that waits for the answer.
 * @property {string[]} [answers]
 * @property {string} digits Typed on a keyboard.
 *
 * @typedef {{kind: string, value: string}} Gesture
 *
 * @typedef {object} Entered
 * @property {Tap[]} outbox
 * @property {Gesture[]} later Gestures whose meaning depends on an answer that has yet to come.
 * @property {number[]} rolled The dice tapped in, until they are a whole roll.
 * @property {number[]} lastRolled The last whole roll, in the order that it was tapped in.
 * @property {number[] | null} held The places of the dice that the player has lifted, if any.
 * @property {Picker | null} picker
 * @property {string} sight The game as it was seen when the first of these was entered.
 * @property {string} turn The turn that the dice belong to.
 */

/** @type {Entered} */
export const entered = nothing();

/** @returns {Entered} */
function nothing() {
  return { outbox: [], later: [], rolled: [], lastRolled: [], held: null, picker: null, sight: "", turn: "" };
}

let key = "";

/** Take up what was entered at this address; or, from then on, follow the address. @param {string} address */
export function attach(address) {
  if (key) sessionStorage.removeItem(key);
  else Object.assign(entered, JSON.parse(sessionStorage.getItem(address) ?? "{}"));
  key = address;
  store();
}

/** Leave it stored, for when the player comes back. */
export function detach() {
  key = "";
  Object.assign(entered, nothing());
}

export function store() {
  if (!key) return;
  sessionStorage.setItem(key, JSON.stringify(entered));
  host.noteUnsent(key, entered);
}

/** @param {Record<string, string> | string} fields @param {string} words @returns {Tap} */
export function tapOf(fields, words) {
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  return { id, query: String(new URLSearchParams(fields)), words };
}

/** @param {Tap} tap */
export function actionOf(tap) {
  const fields = new URLSearchParams(tap.query);
  return fields.get("action") ?? ["box", "keep", "rolled", "at", "do"].find((name) => fields.has(name)) ?? "";
}
