// Painting what has been entered onto a copy of the server's page.

import {
  answersOf,
  awaitsAdvice,
  buttonOf,
  cellOf,
  heldIn,
  isInColumns,
  areDiceReal,
  labelOf,
  mayKeep,
  seatOf,
  nameOf,
  playerAt,
  scoreSeen,
  YES_OR_NO,
} from "./board.js";
import { showsAnothers } from "./draft.js";
import { latest, seatInView } from "./in_view.js";
import { paintDrafts } from "./shelf.js";
import { paintCard, writeScore } from "./paint_card.js";
import { entered } from "./entered.js";
import { cellsThatDiffer, drawn, filledBy, predict, isTable, scoreIn, seats } from "./prediction.js";
import { add, all, find, one, root } from "./page.js";
import { said } from "./words.js";

/** @typedef {import("./prediction.js").Prediction} Prediction @typedef {import("./prediction.js").View} View */

/** @param {HTMLElement} main */
export function paint(main) {
  const predicted = predict();
  if (find("#hand", main)) paintHand(main, predicted);
  if (!predicted.isAsDrawn) paintOverAdvice(main);
  if (isTable() && predicted.view !== drawn().now) paintTurn(main, predicted.view);
  paintCard(main, predicted.view);
  if (isInColumns()) paintColumns(main, predicted.view);
  paintUndo(main, predicted);
  // A gesture that waits may have answered the picker already.
  if (entered.picker && !entered.later.length) paintPicker(main, entered.picker, predicted.view);
  if (!root()?.dataset.blank) return;
  one("#snapshot", main).hidden = !showsAnothers();
  paintDrafts(main);
  // Another number for this roll would throw away the keeps that have been noted.
  const isNoted = Math.floor(predicted.view.step / 2) > predicted.view.unseen;
  find("#which-roll", main)?.toggleAttribute("hidden", isNoted);
  find("#whose", main)?.toggleAttribute("hidden", !isNoted);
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
    die.toggleAttribute("disabled", !(canKeep || (face && areDiceReal())));
    const facts = { place: place + 1, face };
    const name = face && areDiceReal() ? said("Correct die {place}, a {face}", facts) : face || said("Not rolled yet");
    die.setAttribute("aria-label", canKeep ? said("Keep die {place}, a {face}", facts) : String(name));
    if (canKeep) die.setAttribute("aria-pressed", String(held.includes(place)));
    one("use", die).setAttribute("href", `#face-${face}`);
  });

  /** @type {Record<string, boolean>} */
  const states = { rolled: isRolled, awaited: !isRolled, "may-keep": canKeep, "must-score": !canKeep };
  for (const part of all("[data-when]", main)) part.hidden = !states[part.dataset.when ?? ""];
  one("#hand", main).classList.toggle("rolled", isRolled);
  find("#erase", main)?.toggleAttribute("disabled", !(entered.rolled.length || isRolled));
  if (entered.held?.length === 1) find("#erase", main)?.setAttribute("aria-label", said("Correct the lifted die"));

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
  else if (entered.held && !canKeep) note.textContent = said("To correct this die, tap ⌫.");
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
  paintLog(main, view);
  const name = Object.assign(document.createElement("b"), {
    textContent: isOver ? said("Game over") : playerAt(view.seat),
  });
  one("#whose", main).replaceChildren(name);
}

/** The last turns, with those that are waiting. @param {HTMLElement} main @param {View} view */
function paintLog(main, view) {
  const [log, { now }] = [find(".log", main), drawn()];
  const changed = cellsThatDiffer(now, view).filter((cell) => buttonOf(cell)?.dataset.box);
  if (!log || !changed.length) return;
  find(".recent .outcome", main)?.remove();
  for (const turn of all("li", log)) if (changed.includes(turn.dataset.cell ?? "")) turn.remove();
  for (const cell of Object.keys(view.entries).filter((each) => view.entries[each] && changed.includes(each))) {
    const facts = { player: playerAt(seatOf(cell)), points: scoreIn(view.entries[cell]), box: labelOf(cell) };
    const turn = document.createElement("li");
    add(turn, "span", { textContent: said("{player} scored {points} in {box}", facts) });
    log.prepend(turn);
  }
  for (const turn of all("li", log).slice(Number(log.dataset.most))) turn.remove();
}

/** @param {HTMLElement} main @param {View} view */
function paintColumns(main, view) {
  if (one(".seats", main).hidden) return;
  const inView = seatInView(view);
  for (const head of all(".seats .head", main)) {
    const seat = Number(head.dataset.value);
    head.setAttribute("aria-pressed", String(seat === inView));
    one(`#card-${seat}`, main).hidden = seat !== inView;
    const isRollers = seat === view.seat || (!isTable() && "takesDice" in head.dataset);
    if (isRollers) find(`#cell-${seat}-${view.announced}`, main)?.classList.add("announced");
  }
  if (latest) find(`#cell-${latest}`, main)?.classList.add("latest");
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
    ends_turn: said("Is that this turn's score?"),
    dice: said("Roll {roll}", { roll: new URLSearchParams(picker.tap?.query).get("at") }),
  };
  /** @type {Record<string, string>} */
  const labels = {
    [YES_OR_NO[0]]: said("Yes"),
    [YES_OR_NO[1]]: picker.asks === "ends_turn" ? said("No, an earlier one") : said("No"),
    same: said("It is these dice"),
    new: said("Tap in new dice"),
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
    if (answer in labels) Object.assign(button, { textContent: labels[answer], className: "words" });
    else writeScore(button, answer);
  }
}
