// Bringing in what earlier releases kept in the browser. Format 1 becomes format 2, and that becomes format 3.

import { keep, newId } from "./device.js";
import { gameOf } from "./draft.js";
import { host } from "./host.js";
import { post } from "./outbox.js";
import { said } from "./words.js";

/**
 * In format 2, the adviser had one draft for each rule set, which was an address with the steps that led to it.
 * @typedef {{game: string, order: number, address: string, taken?: string, earlier?: string[]}} OldDraft
 * @typedef {import("./outbox.js").Tap & {order: number, isOfDraft?: boolean, from?: string}} OldTap
 */

export function migrate() {
  fromFormat1();
  fromFormat2();
}

/** Format 1 had the adviser's last addresses, and taps by the address that they were for. */
function fromFormat1() {
  for (const [key, value] of Object.entries(localStorage)) {
    if (key.startsWith(`${host.root}?rules=`)) put("draft", `0 ${key}`, { game: key, order: 0, address: value });
    else if (key.startsWith(`${host.root} unsent `)) bringInOutbox(JSON.parse(value).address, JSON.parse(value));
    else if (key !== `${host.root} last screen`) continue;
    localStorage.removeItem(key);
  }
  for (const [address, value] of Object.entries(sessionStorage)) {
    if (!address.startsWith(host.root) || !value.startsWith('{"outbox":')) continue;
    bringInOutbox(address, JSON.parse(value));
    sessionStorage.removeItem(address);
  }
}

/** In format 2. @param {string} kind @param {string} name @param {unknown} value */
const put = (kind, name, value) => localStorage.setItem(`${host.root} 2 ${kind} ${name}`, JSON.stringify(value));

/** @param {string} address @param {{outbox: Record<string, string>[], rolled?: number[], sight: string}} entered */
function bringInOutbox(address, { outbox, rolled = [], sight }) {
  const isOfDraft = address.startsWith(`${host.root}?`);
  const game = isOfDraft ? address.split("&")[0] : address;
  outbox.forEach(({ id, query, words, cell, entry }, place) => {
    // A score for an empty box needs no condition. The others rest on all that was seen, or on the tap before.
    const isSure = isOfDraft || query.includes("action=write");
    const restsOn = isSure ? "" : place ? `&after=${outbox[place - 1].id}` : `&seen=${sight}`;
    const cells = cell ? { [cell.replace("cell-", "")]: entry } : {};
    const [from, order] = [isOfDraft && !place ? address : undefined, Date.now() + place];
    put("tap", id, { id, game, query: query + restsOn, words: words || said("a tap"), cells, isOfDraft, from, order });
  });
  if (rolled.length) put("entered", outbox.length ? game : address, { rolled });
}

function fromFormat2() {
  const prefix = `${host.root} 2 `;
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  /** @param {string} kind @returns {[string, any][]} Each thing with its name, the oldest first. */
  const all = (kind) =>
    keys
      .filter((key) => key.startsWith(`${prefix}${kind} `))
      .map((key) => /** @type {[string, any]} */ ([key.slice(prefix.length + kind.length + 1), read(key)]))
      .filter(([, thing]) => thing)
      .sort(([, first], [, second]) => first.order - second.order);
  for (const kind of /** @type {const} */ (["lost", "rules", "language"])) {
    for (const [name, thing] of all(kind)) keep(kind, name, thing);
  }

  const drafts = new Drafts(all("draft").map(([, draft]) => draft));
  for (const [, last] of all("rules").filter(([name]) => name === "last")) drafts.gameAt(last);
  const taps = all("tap").flatMap(([, tap]) => (tap.isOfDraft ? drafts.take(tap) : [tap]));
  for (const [place, thing] of all("entered")) {
    keep("entered", place.startsWith(`${host.root}?`) ? drafts.gameAt(place) : place, { ...thing, turn: "" });
  }
  [...drafts.begun(), ...taps].forEach(post);
  for (const key of keys) localStorage.removeItem(key);
}

/** @param {string} key */
const read = (key) => JSON.parse(localStorage.getItem(key) ?? "null");

/** Each address that was played on becomes a draft of its own. */
class Drafts {
  /** By game, the oldest first. @type {Map<string, string>} */
  #addresses = new Map();
  /** By the address of an empty card. @type {Map<string, {game: string, taken?: string}>} */
  #inUse = new Map();

  /** @param {OldDraft[]} drafts The latest last. */
  constructor(drafts) {
    for (const { game, address, taken, earlier = [] } of new Map(drafts.map((each) => [each.game, each])).values()) {
      for (const each of earlier) this.#add(each);
      this.#inUse.set(game, { game: this.#add(address), taken });
    }
  }

  /** @param {string} address An empty card's stands for the draft under its rules. */
  gameAt(address) {
    const known = this.#inUse.get(address)?.game ?? [...this.#addresses].find(([, each]) => each === address)?.[0];
    return known ?? this.#add(address);
  }

  /** @param {OldTap} tap @returns {import("./outbox.js").Tap[]} */
  take({ id, game: blank, from, query, words, cells, undoes }) {
    if (this.#inUse.get(blank)?.taken === id) return [];
    const [game, fields] = [this.gameAt(from ?? blank), new URLSearchParams(query)];
    this.#inUse.set(blank, { game });
    if (!fields.get("do")?.includes("rival")) return [{ id, game, query, words, cells, undoes }];
    this.#addresses.set(game, withRivals(this.#addresses.get(game) ?? "", fields));
    return [];
  }

  /** List them on the device. A tap that changes nothing then has the server begin each. */
  begun() {
    return [...this.#addresses].map(([game, address], order) => {
      const blank = address.split("&")[0];
      const isAside = this.#inUse.has(blank) && this.#inUse.get(blank)?.game !== game;
      keep("draft", game, { game, blank, address, title: "", summary: "", isAside, order });
      return { id: newId(), game, query: "action=go", words: said("your earlier card"), cells: {} };
    });
  }

  /** @param {string} address */
  #add(address) {
    const game = gameOf(newId());
    this.#addresses.set(game, address);
    return game;
  }
}

/** Rivals were part of the address, and no step. @param {string} address @param {URLSearchParams} tapped */
function withRivals(address, tapped) {
  const [blank, ...rest] = address.split("&");
  const fields = new URLSearchParams(rest.join("&"));
  const rivals = fields.getAll("rival");
  if (tapped.get("do") === "add-rival") rivals.push(",,,");
  else if (tapped.get("do") === "drop-rival") rivals.pop();
  else {
    for (let n = 0; tapped.has(`score${n}`); n += 1) {
      const totals = ["score", "upper", "yahtzee", "spare"].map((name) => tapped.get(name + n) ?? "");
      rivals[n] = [...totals, ...tapped.getAll(`open${n}`).map(encodeURIComponent)].join(",");
    }
    fields.set("seat", tapped.get("seat") ?? "");
  }
  fields.delete("rival");
  for (const rival of rivals) fields.append("rival", rival);
  return `${blank}&${fields}`;
}
