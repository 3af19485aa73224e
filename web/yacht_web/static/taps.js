// Making a tap, with a condition that is no wider than it needs.

import { playerAt } from "./board.js";
import { newId } from "./device.js";
import { drawn, turnOf } from "./prediction.js";
import { aheadOfPage, post } from "./outbox.js";
import { root } from "./page.js";
import { sendAll } from "./sender.js";
import { said } from "./words.js";

/** @typedef {import("./outbox.js").Tap} Tap @typedef {import("./prediction.js").View} View */

/**
 * @param {Record<string, string> | string} given Its fields.
 * @param {string} words
 * @param {{cells?: Record<string, string>, seen?: Record<string, string>, turn?: View}} restsOn
 *   The `cells` that it changes must still hold what was `seen`, and the `turn` must be at the same step.
 * @returns {Tap}
 */
export function tapOf(given, words, { cells = {}, seen = {}, turn } = {}) {
  const fields = new URLSearchParams(given);
  const { game = "" } = root()?.dataset ?? {};
  const earlier = aheadOfPage(game).reverse();
  for (const [cell, entry] of Object.entries(cells)) {
    fields.append("was", `${cell}:${seen[cell] ?? ""}`);
    fields.append("then", `${cell}:${entry}`);
    fields.append("by", `${cell}:${authorsOf(cell, earlier).join(" ")}`);
  }
  if (turn) fields.set("turn", turnOf(turn));
  if (fields.has("rolled") && !turn?.step) {
    for (const tap of earlier.filter((each) => Object.keys(each.cells).length)) {
      const ended = new URLSearchParams(tap.query).get("turn");
      if (ended) fields.append("ended", ended);
    }
  }
  return { id: newId(), game, query: String(fields), words, cells };
}

/**
 * The taps whose entry the player sees in a cell. While one of this phone's waits there, it hides any other phone's.
 * @param {string} cell @param {Tap[]} earlier Those that the page lacks, the latest first.
 */
function authorsOf(cell, earlier) {
  const last = earlier.find((tap) => cell in tap.cells);
  if (!last) return drawn().authors[cell] ?? [];
  const known = new URLSearchParams(last.query).getAll("by").find((each) => each.startsWith(`${cell}:`));
  return [known?.slice(cell.length + 1), last.id].filter(Boolean);
}

/** @param {import("./prediction.js").Step} step @param {View} view @returns {Tap} */
export function undoOf({ words, view: before, tap: undoes }, view) {
  const undoing = said("taking back {step}", { step: words });
  if (!before) return { ...tapOf({ action: "undo" }, undoing), undoes };
  const changed = Object.keys({ ...before.entries, ...view.entries }).filter(
    (cell) => (before.entries[cell] ?? "") !== (view.entries[cell] ?? ""),
  );
  const boxes = changed.filter((cell) => !cell.endsWith("spare"));
  const cells = Object.fromEntries((boxes.length ? boxes : changed).map((cell) => [cell, before.entries[cell] ?? ""]));
  if (changed.length) return { ...tapOf({ action: "undo" }, undoing, { cells, seen: view.entries }), undoes };
  const areDiceKnown = !drawn().isVirtual || view.dice.length > 0;
  return {
    ...tapOf({ action: "undo", then_turn: turnOf(before) }, undoing, { turn: areDiceKnown ? view : undefined }),
    undoes,
  };
}

/** For a form or a button that carries its own fields. @param {string} query @param {View} view */
export function tapOfFields(query, view) {
  const fields = new URLSearchParams(query);
  const [keep, action] = [fields.get("keep"), fields.get("action") ?? fields.get("do")];
  const player = fields.has("seat") ? playerAt(Number(fields.get("seat"))) : fields.get("player");
  if (keep) return tapOf(query, said("keeping {dice}", { dice: [...keep].join(" ") }), { turn: view });
  if (keep === "") return tapOf(query, said("rolling all again"), { turn: view });
  if (action === "hint") return tapOf(query, said("asking for a hint"), { turn: view });
  if (action === "turn") return tapOf(query, said("letting {player} go now", { player }), { turn: view });
  if (action === "rename")
    return tapOf(query, said("renaming {old} to {new}", { old: player, new: fields.get("name") }));
  if (action === "clear-card") return tapOf(query, said("clearing the card"));
  if (action === "join") return tapOf(query, player ? said("{player} joining", { player }) : said("adding a rival"));
  if (action === "leave") return tapOf(query, said("{player} leaving", { player }));
  if (action === "card") return tapOf(query, said("{player}'s card in short", { player }));
  if (action === "order") return tapOf(query, said("changing the order of play"));
  return tapOf(
    query,
    fields.has("at") ? said("going to roll {roll}", { roll: fields.get("at") }) : said("a change of setting"),
  );
}

/** @param {Tap} tap */
export function send(tap) {
  post(tap);
  sendAll();
}
