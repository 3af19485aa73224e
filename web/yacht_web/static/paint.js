// Painting what has been entered onto a copy of the server's page.

import { entered } from "./entered.js";
import { awaitsAdvice, cellOf, entryIn, foreseenHand, heldIn, isForeseeable, nameOf, scoresOf } from "./foresight.js";
import { all, find, one } from "./page.js";

/** What is written under each total, by seat. It is fetched apart, so that no score waits for it. */
export const outlook = { texts: /** @type {{score: string, chance: string}[]} */ ([]), version: "" };

/** @param {HTMLElement} main */
export function paint(main) {
  const hand = foreseenHand();
  if (find("#hand", main)) paintHand(main, hand);
  if (!hand.isAsDrawn) paintOverAdvice(main, hand);
  paintCard(main);
  paintUndo(main);
  if (entered.picker) paintPicker(main, entered.picker);
}

/** @param {HTMLElement} main @param {import("./foresight.js").Hand} hand */
function paintHand(main, hand) {
  const isRolled = hand.dice.length > 0;
  const mayKeep = isRolled && hand.rollsLeft > 0;
  const faces = isRolled ? hand.dice : [...hand.kept, ...entered.rolled];
  const held = isRolled ? heldIn(hand) : hand.kept.map((_, place) => place);
  all("#hand .die", main).forEach((die, place) => {
    const face = faces[place] ?? 0;
    die.classList.toggle("blank", !face);
    die.classList.toggle("held", held.includes(place));
    die.toggleAttribute("disabled", !mayKeep);
    die.setAttribute("aria-label", mayKeep ? `Keep die ${place + 1}, a ${face}` : String(face || "Not rolled yet"));
    if (mayKeep) die.setAttribute("aria-pressed", String(held.includes(place)));
    one("use", die).setAttribute("href", `#face-${face}`);
  });

  /** @type {Record<string, boolean>} */
  const states = { rolled: isRolled, awaited: !isRolled, "may-keep": mayKeep, "must-score": !mayKeep };
  for (const part of all("[data-when]", main)) part.hidden = !states[part.dataset.when ?? ""];
  one("#hand", main).classList.toggle("rolled", isRolled);
  find("#erase", main)?.toggleAttribute("disabled", !(entered.rolled.length || hand.unroll));

  const kept = held.map((place) => faces[place]).sort();
  const isAll = kept.length === hand.size;
  const keep = one("#keep", main);
  keep.hidden = !mayKeep;
  // Yellow is for the advised move, and for one that the player has made ready.
  const isBest = hand.isAsDrawn && find("[data-advised]", main) && !find("#score-best", main);
  if (entered.held || isBest) keep.className = "primary";
  keep.toggleAttribute("disabled", isAll || awaitsAdvice(hand));
  one("#keep-what", main).textContent =
    awaitsAdvice(hand) ? "…" : isAll ? "All kept" : kept.length ? `Keep ${kept.join(" ")}` : "Roll all again";

  const note = one("#note", main);
  const price = find(`[data-keep="${kept.join("")}"]`, main)?.dataset.price;
  const isAdvised = isBest && kept.join("") === one("#hand", main).dataset.advised;
  if (!hand.isAsDrawn) note.textContent = "";
  else if (entered.held && isAll) note.textContent = "To stop here, pick a box on the card.";
  else if (entered.held && price && !isAdvised) note.textContent = price;
}

/** Advice and offers for other dice must not be tapped. @param {HTMLElement} main @param {import("./foresight.js").Hand} hand */
function paintOverAdvice(main, hand) {
  for (const part of all("[data-fresh]", main)) part.classList.add("stale");
  for (const move of all(".move, #score-best", main)) move.setAttribute("disabled", "");
  for (const row of all("tr.best", main)) row.classList.remove("best");
  for (const offer of all("button.offer", main)) {
    offer.className = "cell open";
    offer.textContent = "";
    offer.setAttribute("aria-label", nameOf(/** @type {HTMLElement} */ (cellOf(offer.id))));
  }
  if (hand.isAnyones || !isForeseeable()) {
    for (const part of all(".now", main)) part.classList.remove("now");
    find("#whose", main)?.replaceChildren("…");
  }
}

/** @param {HTMLElement} main */
function paintCard(main) {
  for (const { cell: id, entry = "" } of entered.outbox) {
    const cell = id && find(`#${id}`, main);
    if (!cell) continue;
    cell.className = entry ? "cell unsent" : "cell open";
    writeScore(cell, entry);
  }
  if (find("[data-finished]", main)) return;
  outlook.texts.forEach(({ score, chance }, seat) => {
    const stressed = Object.assign(document.createElement("b"), { textContent: chance });
    find(`#outlook-${seat}`, main)?.append(score, " ", stressed);
  });
}

/** @param {HTMLElement} main */
function paintUndo(main) {
  const what = entered.rolled.length ? "the dice tapped in" : entered.outbox[entered.outbox.length - 1]?.words;
  if (what === undefined || !find("#undo", main)) return;
  one("#undo", main).removeAttribute("disabled");
  one("#undo-what", main).textContent = what;
}

/** @param {HTMLElement} main @param {import("./entered.js").Picker} picker */
function paintPicker(main, picker) {
  const cell = cellOf(picker.cell);
  const entry = cell && picker.asks === "score" ? entryIn(cell) : "";
  const titles = {
    score: cell ? nameOf(cell) : "",
    move: `Move ${cell && nameOf(cell)}`,
    served: "All on the first roll?",
    spare: "Spare rolls left?",
  };
  one("#play", main).hidden = true;
  one("#picker", main).hidden = false;
  one("#picker-title", main).textContent = titles[picker.asks] + (picker.digits && `: ${picker.digits}`);
  one("#move-entry", main).hidden = one("#clear-entry", main).hidden = !entry;
  for (const id of [picker.cell, picker.from]) if (id) find(`#${id}`, main)?.classList.add("picked");

  const choices = one("#choices", main);
  const answers = answersOf(picker);
  choices.classList.add(answers.length > 32 ? "crowd" : answers.length > 18 ? "many" : answers.length > 6 ? "some" : "few");
  if (picker.asks === "move") choices.append("Tap the box that it belongs in. A score that is there swaps with it.");
  for (const answer of answers) {
    const button = choices.appendChild(document.createElement("button"));
    Object.assign(button.dataset, { gesture: "pick", value: answer });
    button.classList.toggle("chosen", answer === (picker.digits || entry));
    writeScore(button, answer);
  }
}

/** @param {import("./entered.js").Picker} picker */
export function answersOf(picker) {
  const cell = cellOf(picker.cell);
  return picker.answers ?? (cell && picker.asks === "score" ? scoresOf(cell) : []);
}

/** @param {HTMLElement} element @param {string} score Such as "40+100". */
function writeScore(element, score) {
  const [points, bonus] = score.split("+");
  element.textContent = points;
  if (bonus) element.appendChild(document.createElement("small")).textContent = `+${bonus}`;
}
