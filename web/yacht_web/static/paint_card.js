// Painting the waiting entries onto the card, and adding it up again.

import { nameOf } from "./board.js";
import { add, all, find } from "./page.js";
import { boxesInAColumn, cellsThatDiffer, drawn, entriesOf, scoreIn, seats, UNKNOWN } from "./prediction.js";
import { said } from "./words.js";

/** @typedef {import("./prediction.js").View} View */

/** What is written under each total, by seat. It is fetched apart, so that no score waits for it. */
export const outlook = { texts: /** @type {{score: string, chance: string}[]} */ ([]), version: "" };

/** @param {HTMLElement} main @param {View} view */
export function paintCard(main, view) {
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

/** @param {number} points */
const shown = (points) => (Number.isNaN(points) ? UNKNOWN : String(points));

/** @param {HTMLElement} main @param {View} view @param {number} seat */
function paintTotal(main, view, seat) {
  const [head, { weights, now }] = [find(`#seat-${seat}`, main), drawn()];
  if (!head) return;
  const sums = weights.map((_, column) => sumsOf(view, seat, column));
  const gains = weights.map((times, column) => times * (sums[column].total - sumsOf(now, seat, column).total));
  const gain = gains.reduce((sum, each) => sum + each);
  find(".total", head)?.classList.add("unsent");
  find(".total", head)?.lastChild?.replaceWith(shown(Number(head.dataset.total) + gain));
  for (const evening of all(`#evening-${seat}`, main)) evening.textContent = shown(Number(evening.textContent) + gain);
  all(`#card-${seat} .subtotal`, main).forEach(
    (each, column) => (each.textContent = shown(Number(each.textContent) + gains[column])),
  );

  /** @param {string} row */
  const cellsOf = (row) => all(`tr.${row} td[data-of="${seat}"]`, main);
  for (const row of /** @type {const} */ (["upper", "lower", "difference"])) {
    cellsOf(row).forEach((cell, column) => {
      const sum = sums[column][row];
      cell.textContent = sum === null ? "" : shown(sum);
    });
  }
  cellsOf("bonus").forEach((cell, column) => paintBonus(cell, sums[column]));
}

/** @param {HTMLElement} cell @param {ReturnType<typeof sumsOf>} sums */
function paintBonus(cell, { upper, most, bonus }) {
  const [threshold] = drawn().tiers.find(([total]) => upper < total && total <= most) ?? [];
  cell.replaceChildren();
  if (Number.isNaN(upper)) cell.append(UNKNOWN);
  else if (bonus) add(cell, "b", { className: "good", textContent: `+${bonus}` });
  else if (!threshold) add(cell, "small", { textContent: said("missed") });
  else {
    cell.append(String(threshold - upper));
    add(cell, "small", { textContent: ` ${said("to go")}` });
    add(cell, "progress", { max: threshold, value: upper, ariaHidden: "true" });
  }
}

/** Before its weight. A sum is not a number if an entry is not known. @param {View} view @param {number} seat @param {number} column */
function sumsOf(view, seat, column) {
  const { upper: upperBoxes, upperMost, tiers, difference: terms } = drawn();
  const entries = entriesOf(view, seat).slice(column * boxesInAColumn(), (column + 1) * boxesInAColumn());
  const scores = entries.map((entry) => scoreIn(entry).split("+").map(Number));
  /** @param {number[]} numbers */
  const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
  const upper = sum(upperBoxes.map((box) => scores[box][0]));
  const most = upper + sum(upperBoxes.map((box, place) => (entries[box] ? 0 : upperMost[place])));
  const [, bonus = 0] = tiers.findLast(([threshold]) => upper >= threshold) ?? [];
  const [plus = 0, minus = 0, times = 1] = terms.map((box) => scores[box][0]);
  const difference = terms.every((box) => entries[box]) ? (plus - minus) * times : null;
  const lower = sum(scores.map(([points], box) => (upperBoxes.includes(box) ? 0 : points))) - plus - minus;
  const total = sum(scores.flat()) + bonus + (difference ?? 0) - plus - minus;
  return { upper, most, bonus, difference, lower, total };
}

/** @param {HTMLElement} element @param {string} score Such as "40+100". */
export function writeScore(element, score) {
  const [points, bonus] = score.split("+");
  element.textContent = points;
  if (bonus) element.appendChild(document.createElement("small")).textContent = `+${bonus}`;
}
