// Where the app runs. Here it is a server; the offline app puts its own in place before the rest start.

/** @typedef {{status: number, movedTo: string | null, text: string}} Answer */

export const host = {
  /** Python lives in this page, so the page must never be left. */
  isInPage: false,

  /** @param {string} url @param {RequestInit} request @returns {Promise<Answer>} */
  async ask(url, request) {
    const response = await fetch(url, request);
    return { status: response.status, movedTo: response.redirected ? response.url : null, text: await response.text() };
  },

  /** @param {string} url */
  async download(url) {
    location.assign(url);
  },

  /** Told of the unanswered taps whenever they change. @type {(address: string, entered: import("./entered.js").Entered) => void} */
  noteUnsent() {},
};
