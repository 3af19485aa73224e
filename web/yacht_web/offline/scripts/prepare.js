// Putting Python in the server's place, and the right screen on the page, before the usual scripts start.

import { host } from "./host.js";
import { ask, ROOT, wake } from "./in_page.js";
import { keepCopy } from "./copy.js";
import { noteUnsent, sendOrphans } from "./unsent.js";

const LAST_SCREEN = `${ROOT} last screen`;
export const here = () => location.pathname + location.search;
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

for (const element of document.querySelectorAll("*")) {
  for (const { name, value } of element.attributes) {
    if (value.startsWith("./") && !element.matches("link, script")) element.setAttribute(name, ROOT + value.slice(2));
  }
}

// The page came with a blank adviser. For another address, show what was last there until Python answers.
const blank = /** @type {HTMLElement} */ (document.querySelector("#board")).dataset.address;
const isBlank = [ROOT, `${ROOT}index.html`, blank].includes(here());
const wanted = isBlank ? localStorage.getItem(blank ?? "") ?? blank : here();
export const isStandIn = wanted !== blank;
if (isStandIn) {
  const last = JSON.parse(localStorage.getItem(LAST_SCREEN) ?? "{}");
  const drawn = new DOMParser().parseFromString(last.address === wanted ? last.text : "<main></main>", "text/html");
  main.replaceChildren(...(drawn.querySelector("main")?.childNodes ?? []));
  const tabs = drawn.querySelector(".top nav");
  if (tabs) document.querySelector(".top nav")?.replaceWith(tabs);
  history.replaceState(null, "", wanted);
}

const ready = keepCopy().then(wake).then(sendOrphans);

host.isInPage = true;
host.noteUnsent = noteUnsent;

host.ask = async (url, request) => {
  await ready;
  const { status, movedTo, body } = await ask(url, request);
  const text = new TextDecoder().decode(body);
  const address = / data-address="([^"]*)"/.exec(text)?.[1].replaceAll("&amp;", "&");
  if (address) localStorage.setItem(LAST_SCREEN, JSON.stringify({ address, text }));
  return { status, movedTo, text };
};

host.download = async (url) => {
  await ready;
  const { body, disposition } = await ask(url, {});
  const link = document.createElement("a");
  link.download = decodeURIComponent(disposition.split("''")[1]);
  link.href = URL.createObjectURL(new Blob([body]));
  link.click();
};
