// The workers that run Python. One answers at once, and a second does the long solves that the first puts off.

import { failure, showProgress, status } from "./status.js";
import { said } from "./words.js";

const IDLE_MS = 60_000; // After that the second gives its memory back.

/**
 * @typedef {{method: string, address: string, body: ArrayBuffer, isPatient?: boolean, isRehearsal?: boolean, language?: string}} Request
 * @typedef {{status: number, location: string, disposition: string, body: Uint8Array<ArrayBuffer>, putOff: string}} Reply
 */

/** What a worker failed with, as a page. @param {{status: number, cause: string}} failed @returns {Reply} */
function problem({ status, cause }) {
  const textContent =
    {
      503: said("The browser won't open the games just now ({cause}).", { cause }),
      507: said("That could not be saved ({cause}). Free some storage on this device.", { cause }),
    }[status] ?? said("The app failed: {cause}. Your games are safe.", { cause });
  const notice = Object.assign(document.createElement("p"), { id: "problem", className: "notice", textContent });
  const page = new TextEncoder().encode(`<main>${notice.outerHTML}</main>`);
  return { status, location: "", disposition: "", body: new Uint8Array(page), putOff: "" };
}

class Python {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Set<(reply: Reply | null) => void>} */
  #askers = new Set();

  get isBusy() {
    return this.#askers.size > 0;
  }

  /** @param {string} saying */
  wake(saying = "") {
    if (this.#worker) return this.#worker;
    const name = String(navigator.maxTouchPoints); // See `python.js`.
    const worker = (this.#worker = new Worker(new URL("python.js", import.meta.url), { type: "module", name }));
    if (saying) status(saying);
    worker.onerror = () =>
      failure(said("The solver can't start. Check the connection, or try a newer browser. Your taps are kept."));
    worker.onmessage = ({ data: { task, fraction, fault, hasDied } }) => {
      if (fault) failure(said("The solver can't start: {fault}. Your taps are kept.", { fault }));
      else if (hasDied) this.stop();
      else if (task && fraction < 1) showProgress(task, fraction);
      else status("");
    };
    return worker;
  }

  stop() {
    this.#worker?.terminate();
    this.#worker = null;
    for (const asker of this.#askers) asker(null);
  }

  /** Like a lost connection, it fails if the worker stops. The next request wakes another. @param {Request} request @returns {Promise<Reply>} */
  ask(request) {
    const { port1, port2 } = new MessageChannel();
    this.wake().postMessage({ ...request, language: document.documentElement.lang }, [port2]);
    return new Promise((done, fail) => {
      const asker = (/** @type {Reply | null} */ reply) => {
        this.#askers.delete(asker);
        if (reply) done(reply);
        else fail(new Error("The solver has stopped."));
      };
      this.#askers.add(asker);
      port1.onmessage = ({ data }) => asker("cause" in data ? problem(data) : data);
    });
  }
}

const [first, second] = [new Python(), new Python()];
/** The solves that the second has done. Those of only part of a game are in its memory alone. */
const solved = new Set();
let resting = 0;

export const wake = () => void first.wake(said("Waking the solver… You can tap ahead."));

// A browser may freeze a page for its Back button. Frozen in the middle of reading the games, a worker would keep
// every other page from saving.
addEventListener("pagehide", () => [first, second].forEach((each) => each.stop()));

/** While a solve is under way, the answer is a 202 or a page without its advice, as a server's is. @param {Request} request */
export async function answer(request) {
  let reply = await first.ask(request);
  if (!reply.putOff || second.isBusy) return reply;
  clearTimeout(resting);
  resting = setTimeout(rest, IDLE_MS);
  if (solved.has(reply.putOff)) reply = await second.ask({ ...request, isPatient: request.method === "GET" });
  const { putOff } = reply;
  if (putOff)
    second.ask({ ...request, isPatient: true, isRehearsal: true }).then(
      () => solved.add(putOff),
      () => {},
    );
  return reply;
}

function rest() {
  if (second.isBusy) return void (resting = setTimeout(rest, IDLE_MS));
  second.stop();
  solved.clear();
}
