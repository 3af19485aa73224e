// Following a game that other phones, or a terminal, are playing too.

import { isBusy, pause, refresh, toast } from "./screen.js";

const IDLE_MS = 150;
const RETRY_MS = 1000;
const LONGEST_WAIT_MS = 25_000; // The server answers within 20 seconds.

const watched = () => /** @type {HTMLElement | null} */ (document.querySelector("[data-watch]"));

export async function followTable() {
  let wait = new AbortController();
  let isCutOff = false;
  // A connection may have died unnoticed while the phone slept.
  document.addEventListener("visibilitychange", () => wait.abort());
  addEventListener("online", () => wait.abort());

  for (;;) {
    await pause(IDLE_MS);
    const table = watched();
    if (!table || document.hidden || isBusy()) continue;
    const asking = (wait = new AbortController());
    const timer = setTimeout(() => asking.abort(), LONGEST_WAIT_MS);
    try {
      const after = isCutOff ? "" : table.dataset.version;
      const response = await fetch(`${table.dataset.watch}?after=${after}`, { signal: asking.signal });
      const { version, error } = await response.json();
      if (error) toast(error, true);
      else if (isCutOff) toast("");
      isCutOff = Boolean(error);
      const shown = watched()?.dataset;
      const isStale = shown?.watch === table.dataset.watch && shown?.version !== version;
      if (!error && isStale && !isBusy()) await refresh();
    } catch {
      if (asking.signal.aborted) continue;
      isCutOff = true;
      toast("Can't reach the computer. Every move so far is saved. Trying again…", true);
    } finally {
      clearTimeout(timer);
    }
    if (isCutOff) await pause(RETRY_MS);
  }
}
