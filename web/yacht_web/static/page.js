// The screen as the server last drew it, before any taps are painted on it.

import { host } from "./host.js";
import { said } from "./words.js";

const RETRY_MS = 500;

export const page = {
  main: /** @type {HTMLElement} */ (one("main", document).cloneNode(true)),
  asOf: performance.timeOrigin, // It has every tap that was made before this.
};

/** @param {string} selector @param {ParentNode} within @returns {HTMLElement | null} */
export function find(selector, within = page.main) {
  return within.querySelector(selector);
}

/** An element that must be there. @param {string} selector @param {ParentNode} within */
export function one(selector, within) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** @param {string} selector @param {ParentNode} within @returns {HTMLElement[]} */
export function all(selector, within = page.main) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/** @param {Element} parent @param {string} tag @param {object} properties */
export const add = (parent, tag, properties = {}) =>
  parent.appendChild(Object.assign(document.createElement(tag), properties));

/** The part that takes taps, on the screens that have one. */
export const root = () => find("#board");

/** How the browser came to this page. */
export const arrival = () =>
  /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"))[0]?.type;

export const pause = (ms = RETRY_MS) => new Promise((done) => setTimeout(done, ms));

/**
 * Fetch, and read the whole answer, or give up after a time.
 * @param {string} url @param {RequestInit} request @param {number} patienceMs
 */
export async function ask(url, request, patienceMs, waiting = new AbortController()) {
  const timer = setTimeout(() => waiting.abort(), patienceMs);
  try {
    return await host.ask(url, { ...request, signal: waiting.signal });
  } finally {
    clearTimeout(timer);
  }
}

/** @param {string} url @param {RequestInit} request @param {number} patienceMs */
export async function askForPage(url, request = {}, patienceMs = 30_000) {
  const { status, movedTo, text } = await ask(url, request, patienceMs);
  const drawn = new DOMParser().parseFromString(text, "text/html");
  return {
    main: find("main", drawn) ?? drawn.body,
    status,
    movedTo,
    progress: status === 202 ? find("#progress", drawn)?.textContent : null,
    problem: status < 400 ? null : (find("#problem", drawn)?.textContent ?? said("That didn't work. Try again.")),
  };
}
