// Tapping in a roll, and lifting the dice to keep.

import { sendForm } from "./forms.js";
import { isBusy, speak } from "./screen.js";

/** @returns {HTMLElement[]} */
const awaited = () => [...document.querySelectorAll(".die.awaited")].filter((die) => die instanceof HTMLElement);

/** @param {HTMLElement | undefined} die @param {string} face Empty for none. */
function show(die, face) {
  if (!die) return;
  die.dataset.rolled = face;
  die.classList.toggle("blank", !face);
  die.setAttribute("aria-label", face || "Not rolled yet");
  die.querySelector("use")?.setAttribute("href", `#face-${face || 0}`);
}

function erase() {
  if (!isBusy()) show(awaited().findLast((die) => die.dataset.rolled), "");
}

/** The last die sends the roll. @param {string} face */
async function add(face) {
  const [die, ...rest] = awaited().filter((each) => !each.dataset.rolled);
  const form = die?.closest("form");
  if (!form) return;
  show(die, face);
  speak(`${face}. ${rest.length} to go.`);
  if (rest.length) return;
  const rolled = awaited().map((each) => each.dataset.rolled).join("");
  if (!(await sendForm(form, { extra: { rolled } }))) show(die, "");
}

function nameTheKeep() {
  const button = /** @type {HTMLButtonElement} */ (document.querySelector("[data-keep]"));
  const dice = [...document.querySelectorAll(".tray input")].filter((die) => die instanceof HTMLInputElement);
  const held = dice.filter((die) => die.checked).map((die) => die.value);
  button.disabled = held.length === dice.length;
  const keep = held.length ? `Keep ${held.join(" ")}` : "Roll all again";
  button.textContent = button.disabled ? "Pick a box" : keep + button.dataset.keep;
}

document.addEventListener("click", ({ target }) => {
  const key = target instanceof Element ? target.closest("button") : null;
  if (key?.dataset.face) add(key.dataset.face);
  else if (key && "erase" in key.dataset) erase();
});

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement && target.name === "hold") nameTheKeep();
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!(target instanceof Element) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("select, textarea, input:not([type=checkbox], [type=radio])")) return;
  if (event.repeat && (key === "Enter" || /^[1-6]$/.test(key))) {
    event.preventDefault();
  } else if (key === "Enter" && target.matches(".tray input")) {
    event.preventDefault();
    document.querySelector("[data-keep]")?.closest("button")?.click();
  } else if (key === "Enter" && target.matches(".felt input")) {
    event.preventDefault(); // It would press the form's first button.
  } else if (/^[1-6]$/.test(key) && document.querySelector(".pad")) {
    add(key);
  } else if (key === "Backspace") {
    erase();
  }
});
