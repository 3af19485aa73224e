// Painting what has been entered onto a copy of the server's page.

import {
  answersOf,
  awaitsAdvice,
  buttonOf,
  cellOf,
  heldIn,
  isInColumns,
  lastRoll,
  mayKeep,
  nameOf,
  playerAt,
  scoreSeen,
  seatInView,
  SERVED_OR_NOT,
} from "./board.js";
import { draftOf, showsSnapshot } from "./draft.js";
import { entered } from "./entered.js";
import {
  boxesInAColumn,
  cellsThatDiffer,
  drawn,
  entriesOf,
  filledBy,
  predict,
  isSavedGame,
  scoreIn,
  seats,
  UNKNOWN,
} from "./prediction.js";
import { all, find, one, root } from "./page.js";
import { said } from "./words.js";

/** @typedef {import("./prediction.js").Prediction} Prediction @typedef {import("./prediction.js").View} View */

/** What is written under each total, by seat. It is fetched apart, so that no score waits for it. */
export const outlook = { texts: /** @type {{score: string, chance: string}[]} */ ([]), version: "" };

/** @param {HTMLElement} main */
export function paint(main) {
  const [predicted, game = ""] = [predict(), root()?.dataset.game];
  if (find("#hand", main)) paintHand(main, predicted);
  if (!predicted.isAsDrawn) paintOverAdvice(main);
  if (isSavedGame() && predicted.view !== drawn().now) paintTurn(main, predicted.view);
  paintCard(main, predicted.view);
  if (isInColumns()) paintColumns(main, predicted.view);
  paintUndo(main, predicted);
  // A gesture that waits may have answered the picker already.
  if (entered.picker && !entered.later.length) paintPicker(main, entered.picker, predicted.view);
  if (showsSnapshot() && draftOf(game).address !== game) one("#snapshot", main).hidden = false;
}

/** @param {HTMLElement} main @param {Prediction} predicted */
function paintHand(main, predicted) {
  const { view, isAsDrawn } = predicted;
  const isRolled = view.dice.length > 0;
  const canKeep = mayKeep(predicted);
  const faces = isRolled ? view.dice : [...view.kept, ...entered.rolled];
  const held = isRolled ? heldIn(predicted) : view.kept.map((_, place) => place);
  all("#hand .die", main).forEach((die, place) => {
    const face = faces[place] ?? 0;
    die.classList.toggle("blank", !face);
    die.classList.toggle("held", held.includes(place));
    die.toggleAttribute("disabled", !canKeep);
    die.setAttribute(
      "aria-label",
      canKeep ? said("Keep die {place}, a {face}", { place: place + 1, face }) : String(face || said("Not rolled yet")),
    );
    if (canKeep) die.setAttribute("aria-pressed", String(held.includes(place)));
    one("use", die).setAttribute("href", `#face-${face}`);
  });

  /** @type {Record<string, boolean>} */
  const states = { rolled: isRolled, awaited: !isRolled, "may-keep": canKeep, "must-score": !canKeep };
  for (const part of all("[data-when]", main)) part.hidden = !states[part.dataset.when ?? ""];
  one("#hand", main).classList.toggle("rolled", isRolled);
  find("#erase", main)?.toggleAttribute("disabled", !(entered.rolled.length || lastRoll(predicted)));

  const kept = held.map((place) => faces[place]).sort();
  const isAll = kept.length === faces.length;
  const keep = one("#keep", main);
  keep.hidden = !canKeep;
  // Yellow is for the advised move, and for one that the player has made ready.
  const isBest = isAsDrawn && find("[data-advised]", main) && !find("#score-best", main);
  if (entered.held || isBest) keep.className = "primary";
  keep.toggleAttribute("disabled", isAll || awaitsAdvice(predicted));
  one("#keep-what", main).textContent = awaitsAdvice(predicted)
    ? "…"
    : isAll
      ? said("All kept")
      : kept.length
        ? said("Keep {dice}", { dice: kept.join(" ") })
        : said("Roll all again");

  const note = one("#note", main);
  const price = find(`[data-keep="${kept.join("")}"]`, main)?.dataset.price;
  const isAdvised = isBest && kept.join("") === one("#hand", main).dataset.advised;
  if (!isAsDrawn) note.textContent = "";
  else if (entered.held && isAll) note.textContent = said("To stop here, pick a box on the card.");
  else if (entered.held && price && !isAdvised) note.textContent = price;
}

/** Advice and offers for other dice must not be tapped. @param {HTMLElement} main */
function paintOverAdvice(main) {
  for (const part of all("[data-fresh]", main)) part.classList.add("stale");
  for (const move of all(".move, #score-best", main)) move.setAttribute("disabled", "");
  for (const row of all("#card .best", main)) row.classList.remove("best");
  for (const offer of all("button.offer", main)) {
    offer.className = "cell open";
    offer.textContent = "";
    offer.setAttribute("aria-label", nameOf(cellOf(offer)));
  }
}

/** @param {HTMLElement} main @param {View} view */
function paintTurn(main, view) {
  const isOver = filledBy(view, view.seat) === drawn().boxes;
  for (const seat of isInColumns() ? seats() : [])
    one(`#seat-${seat}`, main).classList.toggle("now", seat === view.seat && !isOver);
  for (const row of isInColumns() ? [] : all("#card tr", main)) {
    [...row.children].slice(1).forEach((each, seat) => each.classList.toggle("now", seat === view.seat && !isOver));
  }
  const name = Object.assign(document.createElement("b"), {
    textContent: isOver ? said("Game over") : playerAt(view.seat),
  });
  one("#whose", main).replaceChildren(name);
}

/** @param {HTMLElement} main @param {View} view */
function paintCard(main, view) {
  const changed = cellsThatDiffer(drawn().now, view);
  for (const cell of changed) {
    const [button, score] = [find(`#cell-${cell}`, main), scoreIn(view.entries[cell])];
    if (!button) continue;
    button.className = score ? "cell unsent" : "cell open";
    button.setAttribute("aria-label", `${nameOf(cell)}: ` + (score || said("empty")));
    writeScore(button, score);
  }
  for (const seat of seats()) {
    if (changed.some((cell) => cell.startsWith(`${seat}-`))) paintTotal(main, view, seat);
    else if (outlook.texts[seat] && !find("[data-finished]", main)) {
      const stressed = Object.assign(document.createElement("b"), { textContent: outlook.texts[seat].chance });
      find(`#outlook-${seat}`, main)?.append(outlook.texts[seat].score, " ", stressed);
    }
  }
}

/** @param {HTMLElement} main @param {View} view */
function paintColumns(main, view) {
  if (one(".seats", main).hidden) return;
  for (const seat of seats()) {
    one(`#seat-${seat}`, main).setAttribute("aria-pressed", String(seat === seatInView(view)));
    one(`#card-${seat}`, main).hidden = seat !== seatInView(view);
    if (!isSavedGame() || seat === view.seat) find(`#cell-${seat}-${view.announced}`, main)?.classList.add("announced");
  }
}

/** @param {HTMLElement} main @param {View} view @param {number} seat */
function paintTotal(main, view, seat) {
  const head = one(`#seat-${seat}`, main);
  const gains = drawn().weights.map(
    (times, column) => times * (sumOf(view, seat, column) - sumOf(drawn().now, seat, column)),
  );
  /** @param {number} points */
  const shown = (points) => (Number.isNaN(points) ? UNKNOWN : String(points));
  find(".total", head)?.classList.add("unsent");
  const gain = gains.reduce((sum, each) => sum + each);
  find(".total", head)?.lastChild?.replaceWith(shown(Number(head.dataset.total) + gain));
  for (const evening of all(`#evening-${seat}`, main)) evening.textContent = shown(Number(evening.textContent) + gain);
  all(`#card-${seat} .subtotal`, main).forEach(
    (each, column) => (each.textContent = shown(Number(each.textContent) + gains[column])),
  );
  const sums = all(isInColumns() ? `#card-${seat} tr.bonus td` : `tr.bonus td:nth-of-type(${seat + 1})`, main);
  for (const sum of sums) sum.replaceChildren();
}

/** Before its weight. Not a number, if an entry is not known. @param {View} view @param {number} seat @param {number} column */
function sumOf(view, seat, column) {
  const entries = entriesOf(view, seat).slice(column * boxesInAColumn(), (column + 1) * boxesInAColumn());
  const scores = entries.map((entry) => scoreIn(entry).split("+").map(Number));
  const upper = drawn().upper.reduce((sum, box) => sum + scores[box][0], 0);
  const [, bonus = 0] = drawn().tiers.findLast(([threshold]) => upper >= threshold) ?? [];
  const [plus = 0, minus = 0, times = 1] = drawn().difference.map((box) => scores[box][0]);
  const difference = drawn().difference.every((box) => entries[box]) ? (plus - minus) * times : 0;
  return scores.flat().reduce((sum, points) => sum + points, bonus + difference - plus - minus);
}

/** @param {HTMLElement} main @param {Prediction} predicted */
function paintUndo(main, { steps }) {
  if (!find("#undo", main)) return;
  const what = entered.later.length
    ? said("the last tap")
    : entered.rolled.length
      ? said("the dice tapped in")
      : steps.at(-1)?.words;
  one("#undo", main).toggleAttribute("disabled", !what);
  one("#undo-what", main).textContent = what ?? "";
}

/** @param {HTMLElement} main @param {import("./entered.js").Picker} picker @param {View} view */
function paintPicker(main, picker, view) {
  const name = picker.cell ? nameOf(picker.cell) : "";
  const entry = picker.asks === "score" ? scoreSeen(picker, view) : "";
  const titles = {
    score: name,
    move: said("Move {box}", { box: name }),
    served: said("All on the first roll?"),
    roll: said("By its roll, it pays"),
    spare: said("Spare rolls left?"),
  };
  one("#play", main).hidden = true;
  one("#picker", main).hidden = false;
  one("#picker-title", main).textContent = titles[picker.asks] + (picker.digits && `: ${picker.digits}`);
  one("#move-entry", main).hidden = one("#clear-entry", main).hidden = !(entry && buttonOf(picker.cell)?.dataset.box);
  for (const cell of [picker.cell, picker.from]) if (cell) find(`#cell-${cell}`, main)?.classList.add("picked");

  const choices = one("#choices", main);
  const answers = answersOf(picker, view);
  choices.classList.add(
    answers.length > 32 ? "crowd" : answers.length > 18 ? "many" : answers.length > 6 ? "some" : "few",
  );
  if (picker.asks === "move")
    choices.append(said("Tap the box that it belongs in. A score that is there swaps with it."));
  for (const answer of answers) {
    const button = choices.appendChild(document.createElement("button"));
    Object.assign(button.dataset, { gesture: "pick", value: answer });
    button.classList.toggle("chosen", answer === (picker.digits || entry));
    if (picker.asks === "served") button.textContent = answer === SERVED_OR_NOT[0] ? said("Yes") : said("No");
    else writeScore(button, answer);
  }
}

/** @param {HTMLElement} element @param {string} score Such as "40+100". */
function writeScore(element, score) {
  const [points, bonus] = score.split("+");
  element.textContent = points;
  if (bonus) element.appendChild(document.createElement("small")).textContent = `+${bonus}`;
}
