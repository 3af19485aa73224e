// What each gesture means, given all that was entered before it.

import {
  answersOf,
  awaitsAdvice,
  buttonOf,
  cellOf,
  areDiceReal,
  diceInAHand,
  heldIn,
  isInColumns,
  freshDice,
  labelOf,
  mayKeep,
  nameOf,
  numberOf,
  scoresOf,
  scoreSeen,
  seatOf,
  YES_OR_NO,
  takesDice,
  upTo,
} from "./board.js";
import { newId } from "./device.js";
import { changeEntered, entered, THIS_TAB } from "./entered.js";
import {
  countsSpare,
  drawn,
  filledBy,
  predict,
  isStillAt,
  isTable,
  mostSpare,
  spareOf,
  turnOf,
  UNKNOWN,
  unpriced,
} from "./prediction.js";
import { noteUsed } from "./draft.js";
import { latest, moveOn, showCard } from "./in_view.js";
import { speak, toast } from "./notices.js";
import { noteLoss, waiting } from "./outbox.js";
import { all, arrival, find, root } from "./page.js";
import { draw, focusOn, onShown } from "./screen.js";
import { send, tapOf, tapOfFields, undoOf } from "./taps.js";
import { said } from "./words.js";

/** @typedef {import("./prediction.js").Prediction} Prediction @typedef {import("./prediction.js").View} View */
/** @typedef {import("./outbox.js").Tap} Tap @typedef {import("./entered.js").Picker} Picker */

const LATER = Symbol("Its meaning depends on an answer that has yet to come.");

/** This tab's last whole roll, in the order that it was tapped in. @type {number[]} */
let ownRoll = [];

/** @param {string} kind @param {string} value */
export function gesture(kind, value = "") {
  toast("");
  if (!root()) return;
  if (kind === "show") {
    // It enters nothing, so it need not wait its turn.
    showCard(Number(value), predict().view);
    return draw();
  }
  try {
    noteUsed();
    changeEntered(() => {
      takeOver();
      if (kind === "undo" && entered.later.length) entered.later.pop();
      else entered.later.push({ kind, value });
      catchUp();
    });
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    toast(said("That was not entered, because this browser has no room to keep it. Free some storage."));
  }
  draw({ forgetsEdits: !(waiting().length || entered.later.length || entered.picker) });
}

onShown((isFirst) => {
  if (!root()) return;
  // Back may bring a table from the browser's cache, which is no evidence that the game has moved on.
  const mayBeOld = arrival() === "back_forward";
  changeEntered(() => {
    const isHalfEntered = entered.rolled.length || entered.later.length || entered.held;
    if (!isHalfEntered || (isFirst ? mayBeOld : entered.tab !== THIS_TAB)) return;
    takeOver();
    catchUp();
  });
  draw();
});

/** What was half entered for another turn than this must not be read into it. */
function takeOver() {
  const { view, isKnown } = predict();
  entered.tab = THIS_TAB;
  if (!isKnown || !entered.turn || isStillAt(entered.turn, view)) return;
  const why = said("The dice or the turn had changed meanwhile.");
  if (entered.rolled.length)
    noteLoss({ id: newId(), words: said("the dice {dice}", { dice: entered.rolled.join(" ") }), why });
  if (entered.later.length) noteLoss({ id: newId(), words: said("the taps that waited for advice"), why });
  Object.assign(entered, { rolled: [], later: [], held: null });
}

function catchUp() {
  let predicted = predict();
  while (entered.later.length && predicted.isKnown) {
    const { kind, value } = entered.later[0];
    // A score never waits for good on its count of spare rolls.
    if (entered.picker?.asks === "spare" && ["close", "cell", "send"].includes(kind)) {
      MEANINGS.pick(sparesAsTheyWere(entered.picker, predicted.view), predicted);
      predicted = predict();
    }
    if (MEANINGS[kind](value, predicted) === LATER) break;
    entered.later.shift();
    predicted = predict();
  }
  entered.turn = predicted.isKnown ? turnOf(predicted.view) : "";
}

/** @type {Record<string, (value: string, predicted: Prediction) => unknown>} */
const MEANINGS = {
  send(query, { view }) {
    const fields = new URLSearchParams(query);
    if (fields.has("keep") || fields.has("at")) entered.held = null;
    if (fields.get("do") === "clear-card") Object.assign(entered, { rolled: [], held: null });
    const tap = tapOfFields(query, view);
    const isALaterRoll = view.dice.length && 2 * Number(fields.get("at")) > view.step + 1;
    if (isALaterRoll) entered.picker = { asks: "dice", tap, answers: ["same", "new"], digits: "" };
    else send(tap);
  },

  undo(_, { view, steps }) {
    const [step, isHalfEntered] = [steps.at(-1), entered.rolled.length || entered.picker?.tap];
    if (step && !isHalfEntered) send(undoOf(step, view));
    Object.assign(entered, { rolled: [], held: null, picker: null });
  },

  digit(digit, { view, takesFinal }) {
    if (entered.picker) return (entered.picker.digits += digit);
    if (!find("#hand .keypad") || !/[1-6]/.test(digit)) return;
    if (view.dice.length) return toast(said("All the dice are in. Keep some, or pick a box."));
    entered.rolled.push(Number(digit));
    const toGo = diceInAHand() - view.kept.length - entered.rolled.length;
    speak(said("{face}. {count} to go.", { face: digit, count: toGo }));
    if (toGo > 0) return;
    ownRoll = entered.rolled;
    Object.assign(entered, { rolled: [], held: null });
    const words = said("the roll of {dice}", { dice: ownRoll.join(" ") });
    const tap = tapOf({ rolled: ownRoll.join(""), final: String(takesFinal) }, words, { turn: view });
    if (takesFinal) sendWithSpare(tap, view, view.seat);
    else send(tap);
  },

  erase(_, predicted) {
    if (entered.picker) return (entered.picker.digits = entered.picker.digits.slice(0, -1));
    if (entered.rolled.length) return entered.rolled.pop();
    const { view } = predicted;
    if (!view.dice.length || !areDiceReal()) return;
    const lifted = entered.held?.length === 1 ? view.dice[entered.held[0]] : undefined;
    const fresh = isOwnRoll(freshDice(view)) ? ownRoll : freshDice(view);
    const place = lifted ? fresh.lastIndexOf(lifted) : fresh.length - 1;
    Object.assign(entered, { rolled: fresh.filter((_, each) => each !== place), held: null });
    takeBackDice(place < 0 ? lifted : undefined, predicted);
  },

  /** Advice lifts dice too, so there the first tap begins a choice of the player's own. */
  hold(die, predicted) {
    const [place, { view }] = [Number(die), predicted];
    if (!view.dice.length && place < view.kept.length)
      return areDiceReal() && takeBackDice(view.kept[place], predicted);
    if (!view.dice.length) return entered.rolled.splice(place - view.kept.length, 1);
    if (!mayKeep(predicted)) return (entered.held = entered.held?.[0] === place ? null : [place]); // To correct it.
    const held = entered.held ?? (find("#hand[data-advises]") ? [] : heldIn(predicted));
    entered.held = held.includes(place) ? held.filter((each) => each !== place) : [...held, place];
  },

  keep(_, predicted) {
    const { view } = predicted;
    if (!mayKeep(predicted)) return;
    if (awaitsAdvice(predicted)) return LATER;
    const kept = heldIn(predicted)
      .map((place) => view.dice[place])
      .sort();
    if (kept.length < view.dice.length) MEANINGS.send(`keep=${kept.join("")}`, predicted);
  },

  /** Enter: the yellow button. */
  enter(_, predicted) {
    const { view, isAsDrawn } = predicted;
    if (entered.picker) return pickTyped(entered.picker, predicted);
    if (view.dice.length && awaitsAdvice(predicted)) return LATER;
    const best = isAsDrawn && !(entered.held && mayKeep(predicted)) && find("#score-best")?.dataset.value;
    if (best) return MEANINGS.box(best, predicted);
    if (view.dice.length) return MEANINGS.keep("", predicted);
    if (isAsDrawn) setTimeout(() => all("[data-next]", document)[0]?.click());
  },

  /** A move from the advice: the dice go in this box. */
  box(name, predicted) {
    const button = all("[data-box]").find(
      (each) => each.dataset.box === name && takesDice(cellOf(each), predicted.view),
    );
    if (button && predicted.view.dice.length) score(cellOf(button), predicted);
  },

  cell(id, predicted) {
    const [button, { view }] = [find(`#${id}`), predicted];
    if (!button) return;
    const cell = cellOf(button);
    if (entered.picker?.asks === "move") return moveTo(entered.picker, cell, view);
    if (latest && !view.entries[cell] && seatOf(cell) === seatOf(latest)) return moveOn(); // It is the next player's tap.
    const hasDice = view.dice.length > 0 && find("#hand");
    if (hasDice && button.dataset.box && !view.entries[cell] && takesDice(cell, view)) return score(cell, predicted);
    const isUnannounced = view.announced !== null && seatOf(cell) === view.seat && numberOf(cell) !== view.announced;
    if (isUnannounced && button.dataset.box && !view.entries[cell]) return sayAnnounced(view);
    const opens = entered.picker?.cell !== cell && scoresOf(cell, view).length > 0;
    entered.picker = opens ? { asks: "score", cell, seen: view.entries, digits: "" } : null;
    if (opens) setTimeout(() => document.getElementById(id)?.scrollIntoView({ block: "nearest" }));
  },

  pick(answer, predicted) {
    const { picker } = entered;
    if (!picker || !answersOf(picker, predicted.view).includes(answer)) return;
    closePicker();
    if (!picker.tap) return write(picker, answer, predicted);
    if (picker.asks === "ends_turn") return writeInTurn(picker, picker.tap, answer === YES_OR_NO[0], predicted);
    const field = picker.asks === "roll" ? "points" : picker.asks;
    send(withField(picker.tap, field, field === "served" ? String(answer === YES_OR_NO[0]) : answer));
  },

  move() {
    if (entered.picker) entered.picker.asks = "move";
  },

  clear() {
    const { cell, seen } = entered.picker ?? {};
    closePicker();
    if (cell)
      send(
        tapOf({ action: "clear", ...placeOf(cell) }, said("clearing {entry}", { entry: nameOf(cell) }), {
          cells: { [cell]: "" },
          seen,
        }),
      );
  },

  close: closePicker,
};

/** @param {Tap} tap @param {string} name @param {string} value */
const withField = (tap, name, value) => ({ ...tap, query: `${tap.query}&${name}=${value}` });

/** @param {number | undefined} keptWrongly @param {Prediction} predicted */
function takeBackDice(keptWrongly, { view, steps }) {
  const step = steps.at(-1);
  const wasTheRoll = step?.view?.step === view.step - 1 && !step.view.dice.length && step.view.seat === view.seat;
  if (step && wasTheRoll && !keptWrongly) return send(undoOf(step, view));
  send(tapOf({ action: "erase", dice: String(keptWrongly ?? "") }, said("correcting the dice"), { turn: view }));
}

/** @param {View} view */
const sayAnnounced = (view) =>
  toast(
    said("The turn must end in the cell that was announced: {box}.", {
      box: labelOf(`${view.seat}-${view.announced}`),
    }),
  );

function closePicker() {
  const cell = entered.picker?.cell;
  entered.picker = null;
  if (cell && !find("#hand")) focusOn(`#cell-${cell}`);
}

/** @param {number[]} dice In order. */
const isOwnRoll = (dice) => String(ownRoll.toSorted()) === String(dice);

/** A player goes by seat, which outlasts a change of name. @param {string} cell */
const placeOf = (cell) => ({
  seat: String(seatOf(cell)),
  box: buttonOf(cell)?.dataset.box ?? "",
});

/** @param {Picker} picker @param {Prediction} predicted */
function pickTyped(picker, predicted) {
  const [{ digits }, answers] = [picker, answersOf(picker, predicted.view)];
  const answer = answers.find((each) => each === digits) ?? answers.find((each) => each.startsWith(`${digits}+`));
  if (answer) return MEANINGS.pick(answer, predicted);
  picker.digits = "";
  if (digits) toast(said("{typed} is not one of the choices. Pick one of those shown.", { typed: digits }));
}

/** Fill a box with the dice, or announce it. @param {string} offer @param {Prediction} predicted */
function score(offer, { view, isAsDrawn }) {
  const button = /** @type {HTMLElement} */ (buttonOf(offer));
  if (view.announced !== null && view.announced !== numberOf(offer)) return sayAnnounced(view);
  if (isInColumns() && isAsDrawn && !button.matches(".offer"))
    return toast(said("These dice can't go there. Pick a marked cell."));
  if ("announces" in button.dataset && !view.isFinal && view.announced === null) {
    const fields = { action: "announce", box: button.dataset.box ?? "", cell: String(numberOf(offer)) };
    return send(tapOf(fields, said("announcing {box}", { box: nameOf(offer) }), { turn: view }));
  }
  const servedRolls = Number(button.closest("tr")?.dataset.mayBeServed ?? 0);
  const mayBeServed = view.isFinal && (isAsDrawn ? button.dataset.served : servedRolls);
  const paid = (isAsDrawn && !mayBeServed && button.textContent) || UNKNOWN;
  const cell = offer.replace(/^\d+/, String(view.seat));
  const cells = { [cell]: `${paid}/${view.dice.join("")}` };
  const tap = tapOf({ box: button.dataset.box ?? "" }, said("the dice in {box}", { box: nameOf(offer) }), {
    cells,
    turn: view,
  });
  entered.held = null;
  entered.picker = null;
  if (!mayBeServed) return send(tap);
  if (servedRolls === 1) return (entered.picker = { asks: "served", cell: offer, tap, answers: YES_OR_NO, digits: "" });
  const answers = isAsDrawn ? String(mayBeServed).split(" ") : scoresOf(cell, view).toReversed();
  entered.picker = { asks: "roll", cell: offer, tap, answers, digits: "" };
}

/** @param {Picker} picker @param {string} score @param {Prediction} predicted */
function write(picker, score, predicted) {
  const { cell = "", from = cell, seen = {} } = picker;
  const [{ view, isAsDrawn }, { count, pays = "", box = "" } = {}] = [predicted, buttonOf(cell)?.dataset];
  const words = said("{points} in {box}", { points: score, box: nameOf(cell) });
  const restsOn = { cells: { [from]: "", [cell]: score }, seen };
  if (score === scoreSeen(picker, view)) return;
  if (count === "extra") return send(tapOf({ extra: score }, words));
  if (count) return send(tapOf({ action: "spare", ...placeOf(cell), spare: score }, words, restsOn));

  const [points, bonus] = score.split("+");
  const fields = { ...placeOf(from), points, extra_yahtzee: String(Boolean(bonus)) };
  if (seen[from]) return send(tapOf({ action: "fix", ...fields, new_box: box }, words, restsOn));
  // Dice that were tapped in here, and pay just that, were this player's and not the roller's.
  const isWhatDicePay = isAsDrawn && pays.split(" ").includes(points);
  if (isTable() && isWhatDicePay && isOwnRoll(freshDice(view))) {
    const cells = { [cell]: `${UNKNOWN}/${view.dice.join("")}` };
    entered.held = null;
    return send(tapOf({ action: "take", ...placeOf(cell), points }, words, { cells, seen, turn: view }));
  }
  if (takesDice(cell, view)) entered.rolled = [];
  const tap = tapOf({ action: "write", ...fields }, words, restsOn);
  if (isTable() || seatOf(cell) || !view.step) return sendWithSpare(tap, view, seatOf(cell));
  // In the adviser, the score may be this turn's, or one from earlier in the game.
  const { view: before } = predicted.steps.at(-1) ?? {};
  const isFillingIn = before && filledBy(before, 0) < filledBy(view, 0) && !isWhatDicePay;
  if (isFillingIn || view.announced !== null) return writeInTurn(picker, tap, !isFillingIn, predicted);
  entered.picker = { asks: "ends_turn", cell, tap, answers: YES_OR_NO, digits: "" };
}

/** @param {Picker} picker @param {Tap} tap @param {boolean} endsTurn @param {Prediction} predicted */
function writeInTurn({ cell = "" }, tap, endsTurn, predicted) {
  const offer = buttonOf(`${drawn().seats}-${numberOf(cell)}`);
  const isOffered = predicted.isAsDrawn && offer?.matches(".offer") && offer.textContent === tap.cells[cell];
  if (endsTurn && offer && isOffered) return score(cellOf(offer), predicted);
  if (endsTurn) Object.assign(entered, { rolled: [], held: null });
  sendWithSpare(withField(tap, "ends_turn", String(endsTurn)), predicted.view, 0, endsTurn);
}

/**
 * For a turn whose rolls were not counted. Only where rolls are saved do most turns change their number.
 * @param {Tap} tap @param {View} view @param {number} seat
 */
function sendWithSpare(tap, view, seat, isThisTurn = isTable()) {
  if (!countsSpare()) return send(tap);
  const used = isThisTurn && seat === view.seat ? Math.floor(view.step / 2) + 1 : 1;
  const hasANextTurn = filledBy(view, seat) < drawn().boxes - 1;
  const most = hasANextTurn ? mostSpare(view, seat, drawn().rolls + spareOf(view, seat) - used) : 0;
  if (!most || !drawn().savesRolls) return send(withField(tap, "spare", String(most)));
  entered.picker = { asks: "spare", cell: Object.keys(tap.cells)[0], tap, answers: upTo(most), digits: "" };
}

/** @param {Picker} picker @param {View} view */
const sparesAsTheyWere = ({ cell, answers = [] }, view) =>
  String(Math.min(spareOf(view, cell ? seatOf(cell) : view.seat), answers.length - 1));

/** @param {Picker} picker @param {string} target @param {View} view */
function moveTo({ cell: source = "", seen: opened = {} }, target, view) {
  entered.picker = null;
  if (source === target || !buttonOf(target)?.dataset.box || !scoresOf(target, view).length) return;
  const seen = { ...view.entries, [source]: opened[source] };
  const isOwnEmptyBox = seatOf(source) === seatOf(target) && !seen[target];
  const fits = seen[source].includes("/") || scoresOf(target, view).includes(seen[source]);
  if (isOwnEmptyBox && !fits) {
    entered.picker = { asks: "score", cell: target, from: source, seen, digits: "" };
    return;
  }
  // Dice pay what they pay in their new box.
  const cells = { [source]: unpriced(seen[target]), [target]: unpriced(seen[source]) };
  const fields = { action: "swap", ...placeOf(source), to_seat: String(seatOf(target)), to_box: placeOf(target).box };
  send(tapOf(fields, said("moving {entry}", { entry: nameOf(source) }), { cells, seen }));
}
