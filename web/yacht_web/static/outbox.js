// Each game's taps that it doesn't have yet. A tap leaves in one of two ways: the game has it, or it is put on the
// list of what was not entered. The last that were made stay on the device, for tabs that didn't hear the answer.

import { allKept, keep, kept, nextOrder } from "./device.js";
import { page, root } from "./page.js";

const MADE_KEPT = 20; // A page names as many.

/**
 * @typedef {object} Tap A request for the server.
 * @property {string} id The server acts once on each, so any tab may send it, any number of times.
 * @property {string} game The address of its game.
 * @property {string} query Its fields, with its condition.
 * @property {string} words What it is, for Undo and for the list.
 * @property {Record<string, string>} cells What it makes some cells hold.
 * @property {string} [undoes] The waiting tap that it takes back.
 *
 * @typedef {{id: string, words: string, why: string}} Loss
 */

/** In order. @param {string} [game] Without it, every game's. @returns {Tap[]} */
export const waiting = (game) => allKept("tap").filter((tap) => game === undefined || tap.game === game);

/** @param {Tap} tap */
export const isWaiting = (tap) => kept("tap", tap.id) !== null;

/** @param {Tap} tap */
export const post = (tap) => keep("tap", tap.id, { ...tap, order: nextOrder("tap") });

/** @param {string} id */
export function noteMade(id) {
  const tap = kept("tap", id);
  keep("tap", id, null);
  keep("lost", id, null);
  if (tap) keep("made", id, { ...tap, order: now() });
  for (const old of allKept("made").slice(0, -MADE_KEPT)) keep("made", old.id, null);
}

/** A time that follows every tap made so far. */
export const now = () => nextOrder("made");

/** @param {Tap} tap */
export const isOnPage = ({ id }) => (root()?.dataset.taken ?? "").split(" ").includes(id);

/** Those that were answered in another tab since this one asked for its page. @param {string} game @returns {Tap[]} */
export const madeElsewhere = (game) =>
  allKept("made").filter((tap) => tap.game === game && tap.order >= page.asOf && !isOnPage(tap));

/** All that the page lacks, in order. @param {string} game */
export const aheadOfPage = (game) => [...madeElsewhere(game), ...waiting(game)];

/** A tap that the player has taken back anyway is no loss. @param {Tap} tap @param {string} why */
export function noteRefused(tap, why) {
  const undo = waiting(tap.game).find((each) => each.undoes === tap.id);
  if (undo) keep("tap", undo.id, null);
  else noteLoss({ id: tap.id, words: tap.words, why });
  keep("tap", tap.id, null);
}

/** @param {Loss} loss */
export const noteLoss = (loss) => keep("lost", loss.id, { ...loss, order: nextOrder("lost") });

/** @returns {Loss[]} */
export const losses = () => allKept("lost");

/** @param {string[]} ids */
export const dismiss = (ids) => ids.forEach((id) => keep("lost", id, null));

/** @param {Tap} tap */
export function actionOf(tap) {
  const fields = new URLSearchParams(tap.query);
  const named = fields.get("action") ?? fields.get("do");
  return named ?? ["box", "keep", "rolled", "at", "extra", "goal"].find((name) => fields.has(name)) ?? "";
}
