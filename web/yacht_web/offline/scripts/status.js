// One line at the top, for what the offline app is waiting for.

const line = document.body.appendChild(document.createElement("p"));
line.id = "status";
line.className = "busy";
line.hidden = true;
line.setAttribute("role", "status");

/** @param {string} text "" for nothing. */
export function status(text) {
  line.hidden = !text;
  line.textContent = text;
}

/** @param {string} text */
export function failure(text) {
  status("");
  /** @type {HTMLElement} */ (document.getElementById("toast")).textContent = text;
}
