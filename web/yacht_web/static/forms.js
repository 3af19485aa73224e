// Forms are sent in the background, so that an error loses nothing that was typed.

import { isBusy, send, toast } from "./screen.js";

/**
 * @param {HTMLFormElement} form
 * @param {{submitter?: HTMLElement | null, extra?: Record<string, string>, isTap?: boolean}} how
 */
export function sendForm(form, { submitter = null, extra = {}, isTap = true }) {
  const fields = new URLSearchParams(extra);
  for (const [name, value] of new FormData(form)) fields.append(name, String(value));
  if (submitter instanceof HTMLButtonElement && submitter.name) {
    fields.append(submitter.name, submitter.value);
  }
  // A field called "action" hides the form's own property.
  const url = form.getAttribute("action") ?? "";
  return form.method === "post"
    ? send(url, { method: "POST", body: fields }, isTap)
    : send(`${url}?${fields}`, {}, isTap);
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target instanceof HTMLFormElement && !isBusy()) {
    sendForm(event.target, { submitter: event.submitter });
  }
});

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  if (target.form && "sends" in target.dataset) sendForm(target.form, { isTap: false });
  if (target instanceof HTMLInputElement && target.files?.length) upload(target, target.files[0]);
});

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if (target.id === "toast") toast("");
  if (!("addChair" in target.dataset)) return;
  const [chair, ...spare] = document.querySelectorAll(".chair[hidden]");
  chair?.removeAttribute("hidden");
  chair?.querySelector("input")?.focus();
  target.hidden = spare.length === 0;
});

/** @param {HTMLInputElement} input @param {File} file */
async function upload(input, file) {
  if (file.size > Number(input.dataset.limit)) {
    toast("That file is too big to be a score sheet. Save just the game, and try again.");
  } else {
    const rules = /** @type {HTMLSelectElement} */ (document.getElementById("rules")).value;
    await send(`/upload?${new URLSearchParams({ rules })}`, { method: "POST", body: file }, true);
  }
  input.value = "";
}
