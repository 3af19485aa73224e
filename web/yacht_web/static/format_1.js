// Bringing in what 0.3.0 kept in the browser: the adviser's last addresses, and taps by the address they were for.

import { keep } from "./device.js";
import { changeDraft, draftOf } from "./draft.js";
import { host } from "./host.js";
import { post } from "./outbox.js";
import { said } from "./words.js";

export function migrate() {
  const adviser = `${host.root}?rules=`;
  for (const [key, value] of Object.entries(localStorage)) {
    if (key.startsWith(adviser)) bringInDraft(key, value);
    else if (key.startsWith(`${host.root} unsent `)) bringIn(JSON.parse(value).address, JSON.parse(value));
    else if (key !== `${host.root} last screen`) continue;
    localStorage.removeItem(key);
  }
  for (const [address, value] of Object.entries(sessionStorage)) {
    if (!address.startsWith(host.root) || !value.startsWith('{"outbox":')) continue;
    bringIn(address, JSON.parse(value));
    sessionStorage.removeItem(address);
  }
}

/** Unless there is a newer one. @param {string} game @param {string} address */
function bringInDraft(game, address) {
  const draft = draftOf(game);
  if (draft.order === 0) changeDraft(draft, { address });
}

/** @param {string} address @param {{outbox: Record<string, string>[], rolled?: number[], sight: string}} entered */
function bringIn(address, { outbox, rolled = [], sight }) {
  const isOfDraft = address.startsWith(`${host.root}?`);
  const game = isOfDraft ? address.split("&")[0] : address;
  const from = isOfDraft && address !== draftOf(game).address ? address : undefined;
  outbox.forEach(({ id, query, words, cell, entry }, place) => {
    // A score for an empty box needs no condition. The others rest on all that was seen, or on the tap before.
    const restsOn = query.includes("action=write") ? "" : place ? `&after=${outbox[place - 1].id}` : `&seen=${sight}`;
    const cells = cell ? { [cell.replace("cell-", "")]: entry } : {};
    post({
      id,
      game,
      query: query + restsOn,
      words: words || said("a tap"),
      cells,
      isOfDraft,
      from: place ? undefined : from,
    });
  });
  if (rolled.length) keep("entered", from && !outbox.length ? from : game, { rolled });
}
