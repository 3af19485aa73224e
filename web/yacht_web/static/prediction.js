// What the dice and the cells will be once the waiting taps have been made. `pages/views.py` says how they stand,
// and `conditions.py` gives the form of a cell, an entry and a turn.

import { gameWanted, showsWhatIsWanted } from "./draft.js";
import { actionOf, aheadOfPage } from "./outbox.js";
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
 * @property {number} unseen The rolls of this turn that were not noted.
 * @property {number[]} away The seats of those who have left.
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
 * @property {number[]} upperMost What each of those can hold.
 * @property {[number, number][]} tiers
 * @property {number} seats
 * @property {number[]} robots
 * @property {boolean} isTable If not, all the dice are the first seat's, and their offers have a column of their own.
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

export const isTable = () => drawn().isTable;

/** @param {string | null | undefined} digits */
export const facesIn = (digits) => [...(digits ?? "")].map(Number);

/** @returns {Prediction} */
export function predict() {
  const { now, back, isVirtual } = drawn();
  const taps = aheadOfPage(gameWanted());
  const steps = back.toReversed();
  let [view, { takesLastDice }, isAdviceStale] = [now, drawn(), false];
  let isKnown = showsWhatIsWanted();

  for (const tap of taps) {
    const [action, fields] = [actionOf(tap), new URLSearchParams(tap.query)];
    if (action === "undo") {
      const before = steps.pop()?.view;
      isKnown &&= Boolean(before);
      view = before ?? view;
    } else if (action in STEPS) {
      steps.push({ words: tap.words, view, tap: tap.id });
      view = STEPS[action]({ ...view, entries: { ...view.entries, ...tap.cells } }, fields, view);
      isKnown &&= !(action === "clear-card" && countsSpare()) && (isTable() || !["join", "leave"].includes(action));
    } else {
      if (action === "keeping") takesLastDice = fields.get("keeping") === "last-dice";
      isKnown &&= action !== "card" && (action !== "go" || !isTable());
      isKnown &&= !(action === "goal" && fields.get("goal") === "win" && drawn().seats === 1);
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
    const endsTurn = isTable() || view.announced !== null || fields.get("ends_turn") === "true";
    return endsTurn && seatIn(fields) === view.seat ? newTurn(written) : goingOn(written, fields, before);
  },
  erase(view, fields) {
    const [wrong] = facesIn(fields.get("dice"));
    const step = view.step - Number(view.dice.length > 0);
    if (!step) return newTurn(view, view.seat);
    const kept = view.kept.filter((_, place) => place !== view.kept.indexOf(wrong));
    const [rollsLeft, unseen] = [rollsOf(view, view.seat) - step / 2, wrong ? step / 2 : view.unseen];
    return { ...view, dice: [], kept, step, rollsLeft, unseen };
  },
  join: (view, fields, before) =>
    goingOn({ ...view, away: view.away.filter((seat) => String(seat) !== fields.get("seat")) }, fields, before),
  leave(view, fields) {
    const after = { ...view, away: [...view.away, seatIn(fields)] };
    return seatIn(fields) === view.seat ? newTurn(after) : after;
  },
  turn: (view, fields) => newTurn(view, drawn().robots.includes(seatIn(fields)) ? undefined : seatIn(fields)),
  at(view, fields) {
    const before = Number(fields.get("at")) - 1;
    const dice = fields.get("dice") === "new" ? [] : view.dice;
    const [isRolled, kept] = [Number(dice.length > 0), before && !view.dice.length ? view.kept : []];
    const rollsLeft = rollsOf(view, 0) - before - isRolled;
    return { ...view, dice, kept, step: 2 * before + isRolled, rollsLeft, unseen: before };
  },
  "clear-card": (view) => newTurn({ ...view, entries: {} }),
  fix: goingOn,
  clear: goingOn,
  swap: goingOn,
  spare: goingOn,
  extra: goingOn,
  rename: goingOn,
  order: goingOn,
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
    unseen: 0,
  };
}

/** The first person with the fewest boxes filled. Robots take their turns within a tap. @param {View} view */
function nextSeat(view) {
  if (!isTable()) return 0;
  const people = seats().filter((seat) => ![...drawn().robots, ...view.away].includes(seat));
  return people.reduce((next, seat) => (filledBy(view, seat) < filledBy(view, next) ? seat : next), people[0] ?? 0);
}

export const seats = () => [...Array(drawn().seats).keys()];

/** @param {URLSearchParams} fields */
const seatIn = (fields) => Number(fields.get("seat"));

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
