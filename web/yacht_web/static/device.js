// What the app keeps in the browser. Every tab shares it, and it outlives them all.
//
// Format 3 is JSON in local storage, under "ROOT 3 KIND NAME". Each thing has a key of its own, so that two tabs
// never write over each other's. `formats.js` brings in what the earlier formats hold.

import { host } from "./host.js";

/** @typedef {"tap" | "made" | "lost" | "entered" | "draft" | "house" | "rules" | "screen" | "language"} Kind */

/** @param {Kind} kind */
const prefixOf = (kind) => `${host.root} 3 ${kind} `;

/** @param {Kind} kind @param {string} name @returns {any} Null if there is none. */
export const kept = (kind, name) => JSON.parse(localStorage.getItem(prefixOf(kind) + name) ?? "null");

/** @param {Kind} kind @param {string} name @param {unknown} value Null removes it. */
export function keep(kind, name, value) {
  if (value === null) localStorage.removeItem(prefixOf(kind) + name);
  else localStorage.setItem(prefixOf(kind) + name, JSON.stringify(value));
}

/** The oldest first. @param {Kind} kind Of things that have an `order`. @returns {any[]} */
export function allKept(kind) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefixOf(kind)));
  const things = keys.map((key) => JSON.parse(localStorage.getItem(key) ?? "null")).filter(Boolean);
  return things.sort((first, second) => first.order - second.order);
}

/** One that follows them all, even if the clock is put back. @param {Kind} kind */
export const nextOrder = (kind) => Math.max(Date.now(), (allKept(kind).pop()?.order ?? 0) + 1);

/** @param {() => void} listener Called when another tab may have changed something. */
export function onChange(listener) {
  addEventListener("storage", listener);
  addEventListener("pageshow", ({ persisted }) => persisted && listener());
}

export const newId = () => [...crypto.getRandomValues(new Uint32Array(2))].map((each) => each.toString(36)).join("");
