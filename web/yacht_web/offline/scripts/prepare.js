// Putting Python in the server's place, and the right screen on the page, before the usual scripts start.

import { keepCopy } from "./copy.js";
import { allKept, keep, kept, nextOrder } from "./device.js";
import { draftAt, draftOf } from "./draft.js";
import { migrate } from "./formats.js";
import { host } from "./host.js";
import { ask, checkStorage, ROOT } from "./in_page.js";
import { one, page } from "./page.js";
import { failure } from "./status.js";
import { said } from "./words.js";
import { wake } from "./workers.js";

const [SCREENS_KEPT, LARGEST_SCREEN] = [4, 200_000];

host.isInPage = true;
migrate();

for (const element of document.querySelectorAll("*")) {
  for (const { name, value } of element.attributes) {
    if (value.startsWith("./") && !element.matches("link, script")) element.setAttribute(name, ROOT + value.slice(2));
  }
}

// The page came with a blank adviser. For another screen, show what was last there until Python answers.
const here = location.pathname + location.search;
const blank = /** @type {HTMLElement} */ (document.querySelector("#board")).dataset.address ?? "";
const isPlain = [ROOT, `${ROOT}index.html`].includes(here);
const lastUsed = (kept("rules", "plain") ?? blank) === blank ? kept("rules", "last") : null;
const adviser = isPlain ? (lastUsed ?? blank) : here.split("&")[0];
const draft = draftOf(history.state?.draft) ?? draftAt(isPlain ? adviser : here, adviser);
const wanted = draft?.address ?? (isPlain ? adviser : here);
if (isPlain) keep("rules", "plain", blank);
history.replaceState(draft ? { draft: draft.game } : history.state, "", wanted);

export const isStandIn = wanted !== blank || Boolean(draft);
export let isAwake = false;
if (isStandIn) {
  const drawn = new DOMParser().parseFromString(kept("screen", wanted)?.text ?? "<main></main>", "text/html");
  document.querySelector("main")?.replaceChildren(...(drawn.querySelector("main")?.childNodes ?? []));
  const tabs = drawn.querySelector(".top nav");
  if (tabs) document.querySelector(".top nav")?.replaceWith(tabs);
}
page.main = /** @type {HTMLElement} */ (one("main", document).cloneNode(true));

const ready = keepCopy(isPlain).then(wake);
checkStorage(false);

host.ask = async (url, request) => {
  await ready;
  const { status, movedTo, body } = await ask(url, request);
  const text = new TextDecoder().decode(body);
  isAwake = true;
  keepScreen(text);
  return { status, movedTo, text };
};

/** The latest of each of a few games. They are of no use if there is no room for a tap. @param {string} text */
function keepScreen(text) {
  const [address, game] = ["address", "game"].map((name) =>
    new RegExp(` data-${name}="([^"]*)"`).exec(text)?.[1].replaceAll("&amp;", "&"),
  );
  if (!address || !game || text.length > LARGEST_SCREEN) return;
  const screens = allKept("screen");
  const others = screens.filter((each) => each.game !== game).slice(1 - SCREENS_KEPT);
  for (const each of screens) if (!others.includes(each)) keep("screen", each.address, null);
  try {
    keep("screen", address, { address, game, text, order: nextOrder("screen") });
  } catch {
    for (const each of others) keep("screen", each.address, null);
  }
}

host.download = async (url) => {
  await ready;
  const { body, disposition } = await ask(url, {});
  if (!disposition) return failure(said("That file could not be made. Load the page again."));
  const link = document.createElement("a");
  link.download = decodeURIComponent(disposition.split("''")[1]);
  link.href = URL.createObjectURL(new Blob([body]));
  link.click();
};
