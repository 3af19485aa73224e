// What each gesture means, given all that was entered before it.

import { entered, tapOf } from "./entered.js";
import {
  awaitsAdvice, cellOf, entryIn, facesIn, foreseenHand, headOf, heldIn, isForeseeable, nameOf, scoresOf, takesDice,
} from "./foresight.js";
import { send } from "./outbox.js";
import { all, find, root } from "./page.js";
import { answersOf } from "./paint.js";
import { draw, focusOn, onShown, speak, toast } from "./screen.js";

/** @typedef {import("./foresight.js").Hand} Hand */
/** @typedef {import("./entered.js").Tap} Tap */

const LATER = Symbol("Its meaning depends on an answer that has yet to come.");

/** @param {string} kind @param {string} value */
export function gesture(kind, value = "") {
  toast("");
  entered.later.push({ kind, value });
  catchUp();
}

function catchUp() {
  if (!entered.later.length || !root()) return;
  while (entered.later.length) {
    const { kind, value } = entered.later[0];
    // An open picker stays with the card as it was seen, whatever other phones do meanwhile.
    const looksAgain = !entered.picker || (kind === "cell" && entered.picker.asks !== "move");
    if (!entered.outbox.length && looksAgain) entered.sight = root()?.dataset.sight ?? "";
    const mustWait = !isForeseeable() && !["undo", "send"].includes(kind);
    if (mustWait || MEANINGS[kind](value, foreseenHand()) === LATER) break;
    entered.later.shift();
  }
  draw();
}

onShown(catchUp);

const isWaiting = () => entered.outbox.length > 0;
const countsSpare = () => Boolean(find("[data-counts-spare]"));

/** @type {Record<string, (value: string, hand: Hand) => unknown>} */
const MEANINGS = {
  send(query) {
    const fields = new URLSearchParams(query);
    if (fields.has("keep") || fields.has("at")) entered.held = null;
    if (fields.get("do") === "clear-card") Object.assign(entered, { rolled: [], held: null });
    send(tapOf(query, ""));
  },

  undo() {
    if (!entered.rolled.length) send(tapOf({ action: "undo" }, ""));
    Object.assign(entered, { rolled: [], held: null, picker: null });
  },

  digit(digit, hand) {
    if (entered.picker) return (entered.picker.digits += digit);
    if (!find("#hand .keypad") || !/[1-6]/.test(digit)) return;
    if (hand.dice.length) return toast("All the dice are in. Keep some, or pick a box.");
    const toGo = hand.size - hand.kept.length - entered.rolled.length - 1;
    const needsSpare = !toGo && hand.isFinal && countsSpare();
    if (needsSpare && isWaiting()) return LATER;
    entered.rolled.push(Number(digit));
    speak(`${digit}. ${toGo} to go.`);
    if (toGo) return;
    const fields = { rolled: entered.rolled.join(""), final: String(hand.isFinal) };
    const tap = tapOf(fields, `the roll of ${entered.rolled.join(" ")}`);
    Object.assign(entered, { rolled: [], lastRolled: entered.rolled, held: null });
    sendWithSpare(tap, needsSpare ? find("[data-takes-dice]") : null);
  },

  erase(_, hand) {
    if (entered.picker) return (entered.picker.digits = entered.picker.digits.slice(0, -1));
    if (entered.rolled.length) return entered.rolled.pop();
    if (!hand.unroll) return;
    const isOwnRoll = String([...entered.lastRolled].sort()) === String([...hand.unroll].sort());
    Object.assign(entered, { rolled: (isOwnRoll ? entered.lastRolled : hand.unroll).slice(0, -1), held: null });
    send({ ...tapOf({ action: "undo" }, ""), unrolls: true });
  },

  /** Advice lifts dice too, so there the first tap begins a choice of the player's own. */
  hold(die, hand) {
    if (!hand.dice.length || !hand.rollsLeft) return;
    const place = Number(die);
    const held = entered.held ?? (find("#hand[data-advises]") ? [] : heldIn(hand));
    entered.held = held.includes(place) ? held.filter((each) => each !== place) : [...held, place];
  },

  keep(_, hand) {
    if (awaitsAdvice(hand)) return LATER;
    const kept = heldIn(hand).map((place) => hand.dice[place]).sort();
    if (!hand.dice.length || !hand.rollsLeft || kept.length === hand.size) return;
    entered.held = null;
    send(tapOf({ keep: kept.join("") }, kept.length ? `keeping ${kept.join(" ")}` : "rolling all again"));
  },

  /** Enter: the yellow button. */
  enter(_, hand) {
    if (entered.picker) return pickTyped(entered.picker.digits);
    if (hand.dice.length && awaitsAdvice(hand)) return LATER;
    const best = hand.isAsDrawn && !entered.held && find("#score-best")?.dataset.value;
    if (best) return MEANINGS.box(best, hand);
    if (hand.dice.length) return MEANINGS.keep("", hand);
    if (!isWaiting()) setTimeout(() => all("[data-next]", document)[0]?.click());
  },

  /** A move from the advice: the dice go in this box. */
  box(name, hand) {
    const cell = all("[data-box]").find((each) => each.dataset.box === name && takesDice(each));
    if (cell && hand.dice.length) return score(cell, hand);
  },

  cell(id, hand) {
    const cell = cellOf(id);
    if (!cell) return;
    if (entered.picker?.asks === "move") return moveTo(cell);
    if (entered.picker?.asks === "spare") return toast("First say how many spare rolls are left.");
    if (hand.dice.length && !entryIn(cell) && (hand.isAnyones || takesDice(cell))) return score(cell, hand);
    if (isWaiting() && countsSpare()) return LATER;
    const isOpenAlready = entered.picker?.cell === cell.id;
    entered.picker = scoresOf(cell).length && !isOpenAlready ? { asks: "score", cell: cell.id, digits: "" } : null;
    if (entered.picker) setTimeout(() => showPicked());
  },

  pick(answer) {
    const { picker } = entered;
    if (!picker || !answersOf(picker).includes(answer)) return;
    closePicker();
    if (!picker.tap) return write(picker, answer);
    const isServed = answer === "Yes";
    const field = picker.asks === "spare" ? `spare=${answer}` : `served=${isServed}`;
    const entry = isServed ? cellOf(picker.cell)?.dataset.served : picker.tap.entry;
    send({ ...picker.tap, query: `${picker.tap.query}&${field}`, entry });
  },

  move() {
    if (entered.picker) entered.picker.asks = "move";
  },

  clear() {
    const cell = cellOf(entered.picker?.cell);
    closePicker();
    if (cell) send({ ...tapOf({ action: "clear", ...placeOf(cell) }, `clearing ${nameOf(cell)}`), cell: cell.id, entry: "" });
  },

  close() {
    const unsentRoll = new URLSearchParams(entered.picker?.tap?.query).get("rolled");
    if (unsentRoll) entered.rolled = facesIn(unsentRoll).slice(0, -1);
    closePicker();
  },
};

function closePicker() {
  const id = entered.picker?.cell;
  entered.picker = null;
  if (id && !find("#hand")) focusOn(`#${id}`);
}

/** @param {HTMLElement} cell */
const placeOf = (cell) => ({ player: headOf(cell).dataset.player ?? "", box: cell.dataset.box ?? "" });

function showPicked() {
  if (entered.picker?.cell) document.getElementById(entered.picker.cell)?.scrollIntoView({ block: "nearest" });
}

/** @param {string} digits */
function pickTyped(digits) {
  const answers = entered.picker ? answersOf(entered.picker) : [];
  const answer = answers.find((each) => each === digits) ?? answers.find((each) => each.startsWith(`${digits}+`));
  if (answer) return MEANINGS.pick(answer, foreseenHand());
  if (entered.picker) entered.picker.digits = "";
  if (digits) toast(`${digits} is not one of the choices. Pick one of those shown.`);
}

/** Fill a box with the dice. @param {HTMLElement} cell @param {Hand} hand */
function score(cell, hand) {
  const mayBeServed = hand.isFinal && cell.closest("[data-may-be-served]");
  if (mayBeServed && !hand.isAsDrawn) return LATER;
  const entry = (hand.isAsDrawn && cell.firstChild?.textContent) || "…";
  const { player, box } = placeOf(cell);
  const fields = { box, ...(root()?.dataset.api ? { player } : {}) };
  const tap = { ...tapOf(fields, `the dice in ${nameOf(cell)}`), cell: cell.id, entry };
  Object.assign(entered, { held: null, picker: null });
  if (mayBeServed && cell.dataset.served) {
    entered.picker = { asks: "served", cell: cell.id, tap, answers: ["Yes", "No"], digits: "" };
  } else send(tap);
}

/** @param {import("./entered.js").Picker} picker @param {string} score */
function write(picker, score) {
  const cell = /** @type {HTMLElement} */ (cellOf(picker.cell));
  const source = cellOf(picker.from) ?? cell;
  const [points, bonus] = score.split("+");
  const isNew = !entryIn(source);
  if (score === entryIn(cell)) return;
  const change = { action: isNew ? "write" : "fix", new_box: cell.dataset.box ?? "" };
  const fields = { ...change, ...placeOf(source), points, extra_yahtzee: String(Boolean(bonus)) };
  if (isNew && takesDice(cell)) entered.rolled = [];
  const tap = { ...tapOf(fields, `${score} in ${nameOf(cell)}`), cell: cell.id, entry: score };
  sendWithSpare(tap, isNew ? headOf(cell) : null);
}

/** @param {Tap} tap @param {HTMLElement | null} head Of the player who may have rolls left. */
function sendWithSpare(tap, head) {
  const most = Number(head?.dataset.mostSpare ?? 0);
  const answers = Array.from({ length: most + 1 }, (_, count) => String(count));
  if (most) entered.picker = { asks: "spare", cell: tap.cell, tap, answers, digits: "" };
  else send(head && countsSpare() ? { ...tap, query: `${tap.query}&spare=0` } : tap);
}

/** @param {HTMLElement} target */
function moveTo(target) {
  const source = cellOf(entered.picker?.cell);
  entered.picker = null;
  if (!source || source === target || !scoresOf(target).length) return;
  const isOwnEmptyBox = source.dataset.seat === target.dataset.seat && !entryIn(target);
  const fits = "hasDice" in source.dataset || scoresOf(target).includes(entryIn(source));
  if (isOwnEmptyBox && !fits) {
    entered.picker = { asks: "score", cell: target.id, from: source.id, digits: "" };
    return;
  }
  const { player: to, box: toBox } = placeOf(target);
  send(tapOf({ action: "swap", ...placeOf(source), to, to_box: toBox }, `moving ${nameOf(source)}`));
}
