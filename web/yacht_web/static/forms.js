// Forms are sent in the background, so that an error loses nothing that was typed.

import { gesture } from "./gestures.js";
import { host } from "./host.js";
import { noteSent } from "./morph.js";
import { whenSent } from "./outbox.js";
import { all, askForPage, one, pause, root } from "./page.js";
import { busy, focusOn, go, show, toast } from "./screen.js";

const PATIENCE_MS = 60_000;

let isPosting = false;

/** @param {HTMLFormElement} form */
const queryOf = (form) =>
  String(new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)])));

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.method !== "post" && !("taps" in form.dataset)) return;
  event.preventDefault();
  if ("taps" in form.dataset) return focusOn("#felt"); // Leaving a field sends it.
  await whenSent();
  const position = "withAddress" in form.dataset ? root()?.dataset.address?.split("?")[1] : "";
  post(form.action, new URLSearchParams(`${position}&${queryOf(form)}`));
});

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  const { form } = target;
  if (target instanceof HTMLInputElement && target.files?.length) upload(target, target.files[0]);
  else if (form && "sends" in form.dataset) go(`${form.action}?${queryOf(form)}`);
  else if (form && "taps" in form.dataset) {
    noteSent(form);
    gesture("send", queryOf(form));
  }
});

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if (target.id === "stop") done();
  if (!("addChair" in target.dataset)) return;
  const [chair, ...spare] = all(".chair[hidden]", document);
  chair?.removeAttribute("hidden");
  chair?.querySelector("input")?.focus();
  target.hidden = spare.length === 0;
});

addEventListener("pageshow", ({ persisted }) => persisted && done());

function done() {
  isPosting = false;
  busy("");
}

/** Unlike a tap, it is not sent again after a lost answer. @param {string} url @param {BodyInit} body */
async function post(url, body) {
  if (isPosting) return;
  isPosting = true;
  toast("");
  busy("Sending…");
  try {
    while (isPosting) {
      const { main, movedTo, progress, problem } = await askForPage(url, { method: "POST", body }, PATIENCE_MS);
      if (movedTo) {
        await go(movedTo);
        isPosting = !host.isInPage; // Until a new page has loaded, the old one must not send again.
        return;
      }
      if (problem) toast(problem);
      else if (!progress) show(main);
      if (!progress || !isPosting) break;
      busy(progress, { mayStop: true });
      await pause();
    }
  } catch {
    toast("The computer didn't answer. Check the Wi-Fi, and load the page again to see what was done.");
  }
  done();
}

/** @param {HTMLInputElement} input @param {File} file */
async function upload(input, file) {
  if (file.size > Number(input.dataset.limit)) {
    toast("That file is too big to be a score sheet. Save just the game, and try again.");
  } else {
    const rules = /** @type {HTMLSelectElement} */ (one("#rules", document)).value;
    await post(`${input.dataset.address}?${new URLSearchParams({ rules })}`, file);
    if (!input.isConnected) scrollTo(0, 0);
  }
  input.value = "";
}
