// The adviser's card is a draft on the device, one for each rule set. An address is only a snapshot of it:
// looking at one changes nothing, and playing on from one can be undone.

import { allKept, keep, kept } from "./device.js";
import { actionOf } from "./outbox.js";
import { arrival, root } from "./page.js";

const EARLIER_KEPT = 5;
const TAB_SHOWED = "last showed";

/**
 * @typedef {object} Draft
 * @property {string} game
 * @property {number} order How many changes have led to it.
 * @property {string} address
 * @property {string} taken The last tap that it has.
 * @property {string[]} earlier The drafts that snapshots have taken the place of, the latest last.
 */

/** The draft's address that the screen was drawn for. */
let drawnFor = "";

/** The latest last. @param {string} game @returns {Draft[]} */
const draftsOf = (game) => allKept("draft").filter((draft) => draft.game === game);

/** @param {string} game @returns {Draft} */
export const draftOf = (game) => draftsOf(game).at(-1) ?? { game, order: 0, address: game, taken: "", earlier: [] };

/**
 * Tabs see each other's writes late. So each change has a key of its own, and a slow tab can't write over a later one.
 * @param {Draft} draft @param {Partial<Draft>} changes
 */
export function changeDraft(draft, changes) {
  const { game, order } = draft;
  const outdated = draftsOf(game).filter((each) => each.order <= order);
  keep("draft", `${order + 1} ${game}`, { ...draft, ...changes, order: order + 1 });
  for (const each of outdated) keep("draft", `${each.order} ${game}`, null);
}

/** The game of the adviser on the screen, if that is what it shows. */
const shownGame = () => (root()?.hasAttribute("data-draft") ? root()?.dataset.game : undefined);

/** A place in the browser's history that showed the draft goes on doing so, however old its address is. */
export const showsDraft = () => Boolean(shownGame() && history.state?.showsDraft);

export const showsSnapshot = () => Boolean(shownGame()) && !showsDraft();

/** The draft's address, if the screen is to show it and has yet to. */
export function draftToFetch() {
  if (!showsDraft()) return null;
  const { address } = draftOf(shownGame() ?? "");
  return address === drawnFor ? null : address;
}

/** @param {string} address */
export function noteDrawn(address) {
  drawnFor = address;
}

export const followDraft = () => history.replaceState({ showsDraft: true }, "");

// If an answer changes the address during a reload, the browser forgets that this place showed the draft.
addEventListener("pagehide", () => sessionStorage.setItem(TAB_SHOWED, showsDraft() ? "draft" : ""));
if (arrival() === "reload" && sessionStorage.getItem(TAB_SHOWED) === "draft") followDraft();

/** On opening the adviser. An empty card stands for the draft. */
export function chooseDraftOrSnapshot() {
  const [game, address = ""] = [shownGame(), root()?.dataset.address];
  drawnFor = address;
  if (game && [game, draftOf(game).address].includes(address)) followDraft();
}

/** The address to send a tap to, with what the server must know of the draft. @param {import("./outbox.js").Tap} tap @param {Draft} draft */
export function addressFor(tap, draft) {
  if (tap.from) return `${tap.from}&takes_up=${replaces(tap, draft) ? "in-place" : ""}`;
  const earlier = actionOf(tap) === "undo" && draft.earlier.at(-1)?.split("?")[1];
  return earlier ? `${draft.address}&${new URLSearchParams({ earlier })}` : draft.address;
}

/** @param {import("./outbox.js").Tap} tap @param {Draft} draft */
const replaces = (tap, draft) => Boolean(tap.from) && ![tap.game, tap.from].includes(draft.address);

/** @param {import("./outbox.js").Tap} tap @param {Draft} draft As it was sent. @param {string} address */
export function advance(tap, draft, address) {
  const earlier = replaces(tap, draft) ? [...draft.earlier, draft.address].slice(-EARLIER_KEPT) : [...draft.earlier];
  if (actionOf(tap) === "undo" && earlier.at(-1) === address) earlier.pop();
  changeDraft(draft, { address, taken: tap.id, earlier });
}

/** For one that the server can't open. @param {string} game */
export function setAside(game) {
  const draft = draftOf(game);
  changeDraft(draft, { address: game, earlier: [...draft.earlier, draft.address].slice(-EARLIER_KEPT) });
}

/** The adviser under the rules last used, for the plain address; unless the app now has other rules of its own. */
export function adviserLastUsed() {
  const game = shownGame();
  if (!game || location.search) return null;
  const [plain, last] = [kept("rules", "plain") ?? game, kept("rules", "last")];
  keep("rules", "plain", game);
  return plain === game && last !== game ? last : null;
}

/** @param {string} adviser The address of an empty card under them. */
export function noteRulesUsed(adviser) {
  const areChosen = root() ? !showsSnapshot() : new URLSearchParams(location.search).has("rules");
  if (areChosen && adviser.includes("?")) keep("rules", "last", adviser);
}
