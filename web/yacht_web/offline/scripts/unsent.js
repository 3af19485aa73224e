// Taps that were shown, and whose tab was closed before Python had them.

import { ask, holdWhileOpen, ROOT } from "./in_page.js";

const PREFIX = `${ROOT} unsent `;
const OWN = PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");

holdWhileOpen(OWN);

/** @param {string} address @param {import("./entered.js").Entered} entered */
export function noteUnsent(address, { outbox, sight }) {
  const isOfAGame = outbox.length > 0 && address.startsWith(`${ROOT}games/`);
  if (isOfAGame) localStorage.setItem(OWN, JSON.stringify({ address, outbox, sight }));
  else localStorage.removeItem(OWN);
}

/** A tap is made only once, so it does no harm if a reloaded tab sends these too. */
export async function sendOrphans() {
  const alive = (await navigator.locks.query()).held?.map(({ name }) => name) ?? [];
  for (const key of Object.keys(localStorage).filter((each) => each.startsWith(PREFIX) && !alive.includes(each))) {
    const { address, outbox = [], sight } = JSON.parse(localStorage.getItem(key) ?? "{}");
    let seen = sight;
    for (const { id, query } of outbox) {
      const { status, body } = await ask(address, { method: "POST", body: `${query}&tap=${id}&seen=${seen}` });
      if (status !== 200) break;
      seen = / data-sight="([^"]*)"/.exec(new TextDecoder().decode(body))?.[1];
    }
    localStorage.removeItem(key);
  }
}
