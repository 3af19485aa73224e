// The scripts' words, in the page's language. A message's id is its English, as on the server.

/** @type {Record<string, string> | undefined} */
let catalogue;

/** @param {string} english @param {Record<string, unknown>} given */
export function said(english, given = {}) {
  catalogue ??= JSON.parse(document.getElementById("words")?.textContent ?? "{}");
  return (catalogue?.[english] ?? english).replace(/\{(\w+)\}/g, (_, name) => String(given[name]));
}

/** The language that the address chooses. It is remembered, so it leaves the address: Back must not choose it again. */
export function takeChoice() {
  const code = new URLSearchParams(location.search).get("lang");
  const rest = location.search.replace(/(^\?|&)lang=[^&]*/g, "").replace(/^&/, "?");
  if (code !== null) history.replaceState(history.state, "", location.pathname + rest);
  return code;
}

/** Load this screen again, in another language. @param {string} code */
export const choose = (code) =>
  location.replace(`${location.pathname}${location.search}${location.search ? "&" : "?"}lang=${code}`);
