// Putting the first screen in the player's language, before any other script looks at it.

import { allKept, keep, kept } from "./device.js";
import { firstScreens } from "./first_screens.js";
import { host } from "./host.js";
import { takeChoice } from "./words.js";

host.root = new URL("..", import.meta.url).pathname;

/** @param {string | null} tag Such as "de-AT". */
const known = (tag) =>
  ["en", ...Object.keys(firstScreens)].find((code) => code === tag?.toLowerCase().split(/[-_]/)[0]);

const chosen = known(takeChoice());
if (chosen) keep("language", "chosen", chosen);
const language = [kept("language", "chosen"), ...navigator.languages].map(known).find(Boolean) ?? "en";

if (language !== (kept("language", "of screens") ?? "en")) {
  for (const { address } of allKept("screen")) keep("screen", address, null);
  keep("language", "of screens", language);
}
if (language !== "en") {
  const drawn = new DOMParser().parseFromString(firstScreens[language], "text/html");
  drawn.querySelector("noscript")?.remove();
  document.documentElement.lang = language;
  document.title = drawn.title;
  document.body.replaceWith(drawn.body);
}
