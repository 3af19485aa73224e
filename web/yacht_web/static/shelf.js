// Listing what this device has, so that none of it is stranded: its drafts, and the house rules that it has seen.

import { allKept, keep, kept, nextOrder } from "./device.js";
import { allDrafts, gameWanted } from "./draft.js";
import { add, all, find, one } from "./page.js";

/** @typedef {{title: string, text: string, order: number}} HouseRules */

/** @param {HTMLElement} main A page that the server has drawn. */
export function noteHouseRules(main) {
  const rules = find("#house-rules", main);
  const name = rules?.dataset.name;
  if (name && !kept("house", name))
    keep("house", name, { title: rules.textContent, text: rules.getAttribute("value"), order: nextOrder("house") });
}

document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && "forgetsRules" in target.dataset)
    keep("house", find("#house-rules")?.dataset.name ?? "", null);
});

/** Add them to the choice of rules. Those of the same name are told apart by when they were first seen. */
export function listHouseRules() {
  /** @type {HouseRules[]} */
  const houses = allKept("house");
  for (const select of [...all("select#rules"), ...all("select#rules", document)]) {
    const listed = all("option", select).map((option) => option.getAttribute("value"));
    for (const { title, text, order } of houses.filter((each) => !listed.includes(each.text))) {
      const when = new Date(order).toLocaleString(document.documentElement.lang, {
        dateStyle: "short",
        timeStyle: "short",
      });
      const isAlone = houses.filter((each) => each.title === title).length === 1;
      add(select, "option", { value: text, textContent: isAlone ? title : `${title} (${when})` });
    }
  }
}

/** @param {HTMLElement} main */
export function paintDrafts(main) {
  const others = allDrafts().filter(({ game, summary }) => summary && game !== gameWanted());
  one("#drafts", main).hidden = !others.length;
  for (const { game, address, title, summary } of others) {
    const link = add(add(one("#drafts ul", main), "li"), "a", { className: "game" });
    link.setAttribute("href", `${address}&${game.split("?")[1]}`);
    const words = add(link, "span");
    add(words, "b", { textContent: summary });
    add(words, "small", { textContent: title });
  }
}
