// Forms are sent in the background, so that an error loses nothing that was typed.

import { showsDraft } from "./draft.js";
import { gesture } from "./gestures.js";
import { host } from "./host.js";
import { noteSent } from "./morph.js";
import { busy, toast } from "./notices.js";
import { all, askForPage, find, one, pause, root } from "./page.js";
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
  if (form.method !== "post" && !("taps" in form.dataset)) return go(`${form.action}?${queryOf(form)}`);
  if ("taps" in form.dataset) return focusOn("#tray"); // Leaving a field sends it.
  await whenSent();
  const isOfDraft = "withDraft" in form.dataset;
  const position = isOfDraft ? root()?.dataset.address?.split("?")[1] : "";
  // A card that is saved goes on as a game, so it leaves the adviser.
  const onSaved = () => isOfDraft && showsDraft() && gesture("send", "do=clear-card");
  post(form.action, new URLSearchParams(`${position}&${queryOf(form, event.submitter)}`), onSaved);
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
  if ("prints" in target.dataset) print();
  if ("shares" in target.dataset) share(/** @type {HTMLTextAreaElement} */ (target.nextElementSibling));
  if (!("addChair" in target.dataset)) return;
  const [chair, ...spare] = all(".chair[hidden]", document);
  chair?.removeAttribute("hidden");
  chair?.querySelector("input")?.focus();
  target.hidden = spare.length === 0;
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

/** Unlike a tap, it is not sent again after a lost answer. @param {string} url @param {BodyInit} body @param {() => unknown} onDone */
async function post(url, body, onDone = () => {}) {
  if (isPosting) return;
  isPosting = true;
  toast("");
  busy(said("Sending…"));
  try {
    while (isPosting) {
      const { main, movedTo, progress, problem } = await askForPage(url, { method: "POST", body }, PATIENCE_MS);
      if (movedTo) {
        onDone();
        await go(movedTo);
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
    const rules = /** @type {HTMLSelectElement} */ (one("#rules", document)).value;
    await post(`${input.dataset.address}?${new URLSearchParams({ rules, name: file.name })}`, file);
    if (!input.isConnected) scrollTo(0, 0);
  }
  input.value = "";
}
