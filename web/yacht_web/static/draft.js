// The adviser's cards are drafts: games that the server keeps apart from History, and that this device lists.
// An address is only a snapshot. Looking at one changes nothing, and playing on from one begins another draft.

import { allKept, keep, kept, newId, nextOrder } from "./device.js";
import { host } from "./host.js";
import { arrival, find, root } from "./page.js";

const TAB_SHOWED = "last showed";

/**
 * @typedef {object} Draft
 * @property {string} game Where its taps go.
 * @property {string} blank The address of an empty card under its rules.
 * @property {string} address Its last snapshot, where the server begins it if it doesn't have it.
 * @property {string} title Of its rules.
 * @property {string} summary Its scores, if it has any.
 * @property {boolean} isAside It began at a link, while the player had a card of their own.
 * @property {number} order
 */

/** @param {string} id */
export const gameOf = (id) => `${host.root}?draft=draft~${id}`;

/** @param {string | undefined} game @returns {Draft | null} */
export const draftOf = (game) => kept("draft", game ?? "");

/** The latest first. @returns {Draft[]} */
export const allDrafts = () => allKept("draft").reverse();

/** The one that the Advice tab opens. @param {string | undefined} blank */
export const ownDraft = (blank) => allDrafts().find((draft) => draft.blank === blank && !draft.isAside);

/** The draft that an address stands for, if any. @param {string} address @param {string | undefined} blank */
export const draftAt = (address, blank) =>
  address === blank ? ownDraft(blank) : allDrafts().find((draft) => draft.address === address);

/** The game that the screen is to show. A place in the browser's history goes on showing its draft. @returns {string} */
export function gameWanted() {
  const { game = "", blank, address } = root()?.dataset ?? {};
  return blank ? (history.state?.draft ?? (address === blank ? ownDraft(blank)?.game : null) ?? game) : game;
}

export const showsWhatIsWanted = () => gameWanted() === (root()?.dataset.game ?? "");

/** @param {string} game */
const follow = (game) => history.replaceState({ draft: game }, "");

// If an answer changes the address during a reload, the browser forgets which draft this place showed.
addEventListener("pagehide", () => sessionStorage.setItem(TAB_SHOWED, history.state?.draft ?? ""));
if (arrival() === "reload" && draftOf(sessionStorage.getItem(TAB_SHOWED) ?? ""))
  follow(sessionStorage.getItem(TAB_SHOWED) ?? "");

/** Find the draft of an adviser that has just been drawn. A snapshot gets a new one, which its first gesture lists. */
export function chooseDraft() {
  const board = root()?.dataset;
  if (!board?.blank) return;
  const known = board.api ? board.game : draftAt(board.address ?? "", board.blank)?.game;
  if (known && !history.state?.draft) follow(known);
  board.game ??= gameOf(newId());
}

/** Where the screen's game is fetched. */
export function addressToFetch() {
  const { address, blank } = root()?.dataset ?? {};
  return blank ? `${draftOf(gameWanted())?.address ?? address}&${gameWanted().split("?")[1]}` : address;
}

/** The fields that say which draft a request is for. @param {string} game */
export const fieldsOf = (game) =>
  `${game.split("?")[1] ?? ""}&${new URLSearchParams({ from: draftOf(game)?.address.split("?")[1] ?? "" })}`;

/** The player has begun on the adviser's card, or gone on with it. */
export function noteUsed() {
  const { game = "", blank, address = "", title, summary } = root()?.dataset ?? {};
  if (!blank || !showsWhatIsWanted()) return;
  const isAside = address !== blank && Boolean(ownDraft(blank)?.summary);
  const draft = draftOf(game) ?? { game, blank, address, title, summary, isAside };
  if (allDrafts()[0]?.game !== game) keep("draft", game, { ...draft, order: nextOrder("draft") });
  follow(game);
}

/** @param {HTMLElement} main A page that the server has drawn. */
export function noteDrawn(main) {
  const { game, api, blank, address, title, summary } = find("#board", main)?.dataset ?? {};
  const draft = draftOf(game);
  if (draft && api && (draft.address !== address || draft.title !== title || draft.summary !== summary))
    keep("draft", draft.game, { ...draft, blank, address, title, summary });
}

/** @param {string} game */
export function forget(game) {
  keep("draft", game, null);
  if (history.state?.draft === game) history.replaceState(null, "");
}

/** Whether the adviser shows a link's card, while the player has another. */
export function showsAnothers() {
  const { blank, game } = root()?.dataset ?? {};
  const [own, shown] = [ownDraft(blank), draftOf(gameWanted())];
  return Boolean(own?.summary) && own?.game !== game && (!shown || shown.isAside);
}

/** The adviser under the rules last played by, for the plain address; unless the app now has other rules of its own. */
export function adviserLastUsed() {
  const blank = root()?.dataset.blank;
  if (!blank || location.search) return null;
  const [plain, last] = [kept("rules", "plain") ?? blank, kept("rules", "last")];
  keep("rules", "plain", blank);
  return plain === blank && last !== blank ? last : null;
}

/** Only a card that is played on counts, and not one that is just looked at. @param {string} adviser Under its rules. */
export function noteRulesUsed(adviser) {
  const { blank, address } = root()?.dataset ?? {};
  const isSnapshot = blank && address !== blank && !history.state?.draft;
  if (root() && !isSnapshot && adviser.includes("?")) keep("rules", "last", adviser);
}
