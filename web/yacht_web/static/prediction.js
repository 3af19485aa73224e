// What the dice and the cells will be once the waiting taps have been made. `pages/views.py` says how they stand,
// and `conditions.py` gives the form of a cell, an entry and a turn.

import { draftToFetch, showsSnapshot } from "./draft.js";
import { actionOf, waiting } from "./outbox.js";
import { find, root } from "./page.js";

export const UNKNOWN = "…";

/**
 * @typedef {import("./outbox.js").Tap} Tap
 *
 * @typedef {object} View
 * @property {Record<string, string>} entries
 * @property {number} seat
 * @property {number} step The rolls and keeps of this turn.
 * @property {number[]} kept
 * @property {number[]} dice A whole roll, or none.
 * @property {number} rollsLeft
 * @property {boolean} isFinal
 * @property {number} finalSpare
 * @property {number | null} announced The number of a cell.
 *
 * @typedef {{words: string, view: View | null, tap?: string}} Step With what Undo would leave, if that is known.
 *
 * @typedef {object} Drawn
 * @property {View} now
 * @property {Step[]} back
 * @property {Record<string, string[]>} authors By filled cell, the taps that wrote it.
 * @property {number} boxes With several columns, cells.
 * @property {number[]} weights By column.
 * @property {number[]} difference
 * @property {number | null} arming
 * @property {number} rolls
 * @property {boolean} savesRolls
 * @property {number[]} upper
 * @property {[number, number][]} tiers
 * @property {number[]} robots
 * @property {boolean} takesLastDice
 * @property {boolean} isVirtual
 *
 * @typedef {object} Prediction
 * @property {View} view
 * @property {Step[]} steps What Undo would take back, the next last.
 * @property {boolean} isKnown If not, gestures wait for an answer.
 * @property {boolean} isAsDrawn The page's advice and offers are for this view.
 * @property {boolean} takesFinal The dice are, or will be, the last of a turn.
 */

/** @type {WeakMap<HTMLElement, Drawn>} */
const parsed = new WeakMap();

/** @returns {Drawn} */
export function drawn() {
  const board = /** @type {HTMLElement} */ (root());
  if (!parsed.has(board)) {
    /** @type {Drawn} */
    const views = JSON.parse(board.dataset.views ?? "");
    let { entries } = views.now;
    for (const { view } of views.back) if (view) entries = view.entries = { ...entries, ...view.entries };
    parsed.set(board, views);
  }
  return /** @type {Drawn} */ (parsed.get(board));
}

export const isSavedGame = () => Boolean(root()?.dataset.api);

/** @param {string | null | undefined} digits */
export const facesIn = (digits) => [...(digits ?? "")].map(Number);

/** @returns {Prediction} */
export function predict() {
  const { now, back, isVirtual } = drawn();
  const { game = "", address } = root()?.dataset ?? {};
  const all = showsSnapshot() ? [] : waiting(game);
  const taps = all.slice(
    Math.max(
      all.findLastIndex((tap) => tap.from),
      0,
    ),
  );
  const steps = back.toReversed();
  let [view, { takesLastDice }, isAdviceStale] = [now, drawn(), false];
  let isKnown = taps[0]?.from ? taps[0].from === address : !draftToFetch();

  for (const tap of taps) {
    const [action, fields] = [actionOf(tap), new URLSearchParams(tap.query)];
    if (action === "undo") {
      const before = steps.pop()?.view;
      isKnown &&= Boolean(before) && !tap.from;
      view = before ?? view;
    } else if (action in STEPS) {
      steps.push({ words: tap.words, view: tap.from ? null : view, tap: tap.id });
      view = STEPS[action]({ ...view, entries: { ...view.entries, ...tap.cells } }, fields, view);
      isKnown &&= !(action === "clear-card" && countsSpare());
    } else {
      if (action === "keeping") takesLastDice = fields.get("keeping") === "last-dice";
      isKnown &&= action !== "go";
      isAdviceStale ||= action !== "hint";
    }
  }
  const takesFinal = view.isFinal || (takesLastDice && !view.step && !isVirtual);
  return { view, steps, isKnown, isAsDrawn: isKnown && view === now && !isAdviceStale, takesFinal };
}

/**
 * The taps that Undo can take back. Each is given the view with the tap's cells in it, and the one before.
 * @type {Record<string, (view: View, fields: URLSearchParams, before: View) => View>}
 */
const STEPS = {
  rolled(view, fields) {
    const [dice, isFinal] = [[...view.kept, ...facesIn(fields.get("rolled"))].sort(), fields.get("final") === "true"];
    const finalSpare = Number(fields.get("spare"));
    // Another phone's correction may have changed who is next, but the dice stay their roller's.
    const { seat, rollsLeft } =
      view.step || !fields.has("turn") ? view : newTurn(view, parseInt(fields.get("turn") ?? ""));
    return { ...view, seat, dice, isFinal, finalSpare, step: view.step + 1, rollsLeft: isFinal ? 0 : rollsLeft - 1 };
  },
  keep: (view, fields) => ({ ...view, kept: facesIn(fields.get("keep")), dice: [], step: view.step + 1 }),
  announce: (view, fields) => ({ ...view, announced: Number(fields.get("cell")) }),
  box: (view) => newTurn(withSpare(view, view.seat, spareAfter(view, view.seat))),
  take: (view, fields) => newTurn(withSpare(view, seatIn(fields), spareAfter(view, seatIn(fields)))),
  write(view, fields, before) {
    const written = withSpare(view, seatIn(fields), Number(fields.get("spare")));
    return isSavedGame() && seatIn(fields) === view.seat ? newTurn(written) : goingOn(written, fields, before);
  },
  turn: (view, fields) => newTurn(view, drawn().robots.includes(seatIn(fields)) ? undefined : seatIn(fields)),
  at(view, fields) {
    const before = Number(fields.get("at")) - 1;
    const isRolled = Number(view.dice.length > 0);
    const kept = before && !isRolled ? view.kept : [];
    return { ...view, kept, step: 2 * before + isRolled, rollsLeft: rollsOf(view, 0) - before - isRolled };
  },
  "clear-card": (view) => newTurn({ ...view, entries: {} }),
  fix: goingOn,
  clear: goingOn,
  swap: goingOn,
  spare: goingOn,
  extra: goingOn,
  rename: goingOn,
};

/** Dice stay their roller's, and so does a turn that was handed over. @param {View} view @param {unknown} _ @param {View} before */
function goingOn(view, _, before) {
  if (view.step) return view;
  return newTurn(view, before.seat === nextSeat(before) ? undefined : before.seat);
}

/** @param {View} view @returns {View} */
function newTurn(view, seat = nextSeat(view)) {
  return {
    ...view,
    seat,
    step: 0,
    kept: [],
    dice: [],
    rollsLeft: rollsOf(view, seat),
    isFinal: false,
    finalSpare: 0,
    announced: null,
  };
}

/** The first person with the fewest boxes filled. Robots take their turns within a tap. @param {View} view */
function nextSeat(view) {
  if (!isSavedGame()) return 0;
  const people = seats().filter((seat) => !drawn().robots.includes(seat));
  return people.reduce((next, seat) => (filledBy(view, seat) < filledBy(view, next) ? seat : next), people[0] ?? 0);
}

export const seats = () => [...(root()?.querySelectorAll("[data-player]") ?? [])].map((_, seat) => seat);

/** @param {URLSearchParams} fields */
const seatIn = (fields) => (isSavedGame() ? Number(fields.get("seat")) : 0);

/** By box. @param {View} view @param {number} seat */
export const entriesOf = (view, seat) =>
  Array.from({ length: drawn().boxes }, (_, box) => view.entries[`${seat}-${box}`] ?? "");

/** @param {View} view @param {number} seat */
export const filledBy = (view, seat) => entriesOf(view, seat).filter(Boolean).length;

export const boxesInAColumn = () => drawn().boxes / drawn().weights.length;

export const countsSpare = () => Boolean(find("[data-counts-spare]"));

/** @param {View} view @param {number} seat */
export const spareOf = (view, seat) => Number(view.entries[`${seat}-spare`] ?? 0);

/** @param {View} view @param {number} seat */
const rollsOf = (view, seat) => drawn().rolls + spareOf(view, seat);

/** @param {View} view @param {number} seat */
const spareAfter = (view, seat) => (view.isFinal ? view.finalSpare : mostSpare(view, seat, view.rollsLeft));

/** That a player can hold after a turn that left so many rerolls. @param {View} view @param {number} seat @param {number} rerolls */
export const mostSpare = (view, seat, rerolls) =>
  Math.min(rerolls, drawn().savesRolls ? Infinity : spareOf(view, seat));

/** @param {View} view @param {number} seat @param {number} spare */
const withSpare = (view, seat, spare) =>
  countsSpare() ? { ...view, entries: { ...view.entries, [`${seat}-spare`]: String(spare) } } : view;

/** @param {View} view */
export function turnOf(view) {
  const dice = view.dice.length ? view.dice : view.kept;
  return [
    view.seat,
    filledBy(view, view.seat),
    view.step,
    dice.join(""),
    ...(typeof view.announced === "number" ? [view.announced] : []),
  ].join(".");
}

/** Whether a turn is still under way. Boxes of its card may have been cleared since. @param {string} turn @param {View} view */
export function isStillAt(turn, view) {
  const [[seat, filled, ...dice], [seatNow, filledNow, ...diceNow]] = [turn, turnOf(view)].map((each) =>
    each.split("."),
  );
  return seat === seatNow && Number(filledNow) <= Number(filled) && String(dice) === String(diceNow);
}

/** Such as "40+100". @param {string | undefined} entry */
export const scoreIn = (entry) => entry?.split("/")[0] ?? "";

/** The same entry, with what its dice pay left open. @param {string | undefined} entry */
export const unpriced = (entry) => entry?.replace(/.*\//, `${UNKNOWN}/`) ?? "";

/** The cells whose scores differ. @param {View} first @param {View} second */
export function cellsThatDiffer(first, second) {
  const cells = Object.keys({ ...first.entries, ...second.entries });
  return cells.filter((cell) => scoreIn(first.entries[cell]) !== scoreIn(second.entries[cell]));
}
