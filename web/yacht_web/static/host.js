// Where the app runs. Here it is a server; the offline app puts its own in place before the rest start.

/** @typedef {{status: number, movedTo: string | null, text: string}} Answer */

export const host = {
  /** Python lives in this page, so the page must never be left. */
  isInPage: false,

  /** The path that all of the app's addresses are below. */
  root: "/",

  /** @param {string} url @param {RequestInit} request @returns {Promise<Answer>} */
  async ask(url, request) {
    const response = await fetch(url, request);
    return { status: response.status, movedTo: response.redirected ? response.url : null, text: await response.text() };
  },

  /** @param {string} url */
  async download(url) {
    location.assign(url);
  },
};
