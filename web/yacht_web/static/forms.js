// Forms are sent in the background, so that an error loses nothing that was typed.

import { fieldsOf, forget, gameWanted, noteUsed } from "./draft.js";
import { gesture } from "./gestures.js";
import { host } from "./host.js";
import { noteSent } from "./morph.js";
import { busy, toast } from "./notices.js";
import { askForPage, find, pause } from "./page.js";
import { focusOn, go, show } from "./screen.js";
import { whenSent } from "./sender.js";
import { said } from "./words.js";

const PATIENCE_MS = 60_000;

let isPosting = false;

/** @param {HTMLFormElement} form @param {HTMLElement | null} [button] The one that was pressed may have a value too. */
const queryOf = (form, button) =>
  String(new URLSearchParams([...new FormData(form, button)].map(([name, value]) => [name, String(value)])));

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  event.preventDefault();
  if ("taps" in form.dataset) return focusOn("#tray"); // Leaving a field sends it.
  if ("oneTap" in form.dataset) return sendAsOneTap(form);
  if (form.method !== "post") return go(`${form.action}?${queryOf(form)}`);
  await whenSent();
  const [query, draft] = [queryOf(form, event.submitter), "withDraft" in form.dataset ? gameWanted() : ""];
  if (draft) noteUsed();
  post(form.action, new URLSearchParams(draft ? `${fieldsOf(draft)}&${query}` : query), draft);
});

/** @param {HTMLFormElement} form */
function sendAsOneTap(form) {
  gesture("send", queryOf(form));
  if (form.id === "join") form.reset();
  focusOn("#tray");
  scrollTo(0, 0);
}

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
  if ("prints" in target.dataset) print();
  if ("shares" in target.dataset) share(/** @type {HTMLTextAreaElement} */ (target.nextElementSibling));
});

addEventListener("pageshow", ({ persisted }) => {
  if (persisted) done();
  for (const form of document.querySelectorAll("form")) if ("sends" in form.dataset) form.reset(); // After Back.
});

/** A phone on a plain network has neither sharing nor a clipboard, but can copy what is selected. @param {HTMLTextAreaElement} text */
async function share(text) {
  try {
    await navigator.share({ text: text.value });
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return;
    text.hidden = false;
    text.select();
    toast(
      document.execCommand("copy")
        ? said("Copied. Paste it wherever you like.")
        : said("Copy the text that is selected."),
    );
  }
}

function done() {
  isPosting = false;
  busy("");
}

/**
 * Unlike a tap, it is not sent again after a lost answer.
 * @param {string} url @param {BodyInit} body @param {string} draft One that this saves, and so takes out of the adviser.
 */
async function post(url, body, draft = "") {
  if (isPosting) return;
  isPosting = true;
  toast("");
  busy(said("Sending…"));
  try {
    while (isPosting) {
      const { main, movedTo, progress, problem } = await askForPage(url, { method: "POST", body }, PATIENCE_MS);
      if (movedTo) {
        if (draft) forget(draft);
        await go(movedTo, { replaces: Boolean(draft) });
        isPosting = !host.isInPage; // Until a new page has loaded, the old one must not send again.
        return;
      }
      if (problem) toast(problem);
      else if (!progress) show(main);
      if (!progress || !isPosting) break;
      busy(progress, { mayStop: true });
      const goesOnAt = find("[data-goes-on-at]", main)?.dataset.goesOnAt;
      if (goesOnAt) [url, body] = [goesOnAt, ""];
      else await pause();
    }
  } catch {
    toast(said("The computer didn't answer. Check the Wi-Fi, and load the page again to see what was done."));
  }
  done();
}

/** @param {HTMLInputElement} input @param {File} file */
async function upload(input, file) {
  if (file.size > Number(input.dataset.limit)) {
    toast(said("That file is too big to be a score sheet or a zip of games. Check that it is the right one."));
  } else {
    const rules = /** @type {HTMLSelectElement | null} */ (find("#rules", document))?.value ?? "";
    await post(`${input.dataset.address}?${new URLSearchParams({ rules, name: file.name })}`, file);
    if (!input.isConnected) scrollTo(0, 0);
  }
  input.value = "";
}
