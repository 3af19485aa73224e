// The form for a new game offers only what its rules can do here, and what suits its number of players.

import { all, askForPage, find, one } from "./page.js";
import { onShown } from "./screen.js";

/** @param {string} selector @param {ParentNode} within */
const selects = (selector, within = document) => /** @type {HTMLSelectElement[]} */ (all(selector, within));

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.matches("[data-add-chair], [data-empties-chair]")) return;
  const chair = /** @type {HTMLElement} */ (target.closest(".chair") ?? find(".chair[hidden]", document));
  if ("addChair" in target.dataset) chair.hidden = false;
  else for (const field of selects("input, select", chair)) field.value = "";
  if ("addChair" in target.dataset) one("input", chair).focus();
  one("[data-add-chair]", document).hidden = !find(".chair[hidden]", document);
  suitPlayers();
});

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.closest("#new-game")) return;
  if (target.id === "rules") suitRules();
  suitPlayers();
});

onShown(suitPlayers);
addEventListener("pageshow", () => selects("#new-game #rules option:checked:not([selected])").length && suitRules());

function suitPlayers() {
  const players = all(".chair", document).filter((chair) => selects("input, select", chair).some(({ value }) => value));
  for (const goal of selects("#new-game #goal")) {
    const unsuited = players.length > 1 ? "best" : players.length ? "win" : "";
    for (const option of goal.options) option.hidden = option.disabled = option.value === unsuited;
    if (goal.value === unsuited) goal.value = "expected";
  }
}

/** A choice that is no longer offered gives way to the plain one. */
async function suitRules() {
  const [[choice], form] = [selects("#rules"), one("#new-game", document)];
  const rules = choice.value;
  const answer = await askForPage(`${form.dataset.address}?${new URLSearchParams({ rules })}`).catch(() => null);
  if (!answer || !find("#new-game", answer.main) || rules !== choice.value) return;
  for (const select of selects(".chair select, #goal", form)) {
    const { value } = select;
    select.replaceChildren(...one(`#${select.id}`, answer.main).children);
    const values = [...select.options].map((option) => option.value);
    select.value = [value, "expected", ""].find((each) => values.includes(each)) ?? "";
  }
  one("#left-out", form).replaceWith(one("#left-out", answer.main));
  suitPlayers();
}
