// Changing only what differs, so that a redraw takes no button from under a finger.

/** The fields that the user has changed: true until the change has been sent. @type {Map<Element, boolean>} */
const edits = new Map();

document.addEventListener("input", ({ target }) => target instanceof Element && edits.set(target, true), true);

/** @param {HTMLFormElement} form */
export function noteSent(form) {
  for (const field of form.elements) if (edits.has(field)) edits.set(field, false);
}

/** @param {Element} shown @param {Element} wanted It is taken apart. */
export function morph(shown, wanted) {
  if (shown.isEqualNode(wanted) || shown.hasAttribute("data-own")) return; // That is a form being filled in.
  const isUsers = (/** @type {string} */ name) => name === "open" && shown.tagName === "DETAILS";
  for (const name of shown.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && !isUsers(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }

  const left = [...shown.childNodes];
  for (const child of [...wanted.childNodes]) {
    const place = idOf(child) ? left.findIndex((each) => idOf(each) === idOf(child)) : 0;
    const twin = left[place];
    if (twin?.nodeName !== child.nodeName || idOf(twin) !== idOf(child)) {
      shown.insertBefore(child, left[0] ?? null);
      continue;
    }
    for (const passed of left.splice(0, place + 1).slice(0, -1)) passed.remove();
    if (twin instanceof Element && child instanceof Element) morph(twin, child);
    else if (twin.nodeValue !== child.nodeValue) twin.nodeValue = child.nodeValue;
  }
  for (const passed of left) passed.remove();
}

/** @param {Node} node */
const idOf = (node) => (node instanceof Element ? node.getAttribute("id") : null);

/**
 * Fields that are sent as taps show what the server has, unless a change is being typed or sent.
 * @param {Element} within @param {boolean} areAnswered
 */
export function fieldsFollow(within, areAnswered) {
  for (const [field, isUnsent] of edits) {
    const moved = !field.isConnected && document.getElementById(field.id);
    if (moved && field instanceof HTMLInputElement && field.type === "text") {
      edits.set(Object.assign(moved, { value: field.value }), isUnsent); // What was typed goes with its field.
    }
    if (!field.isConnected || (areAnswered && !isUnsent)) edits.delete(field);
  }
  for (const field of within.querySelectorAll("[data-taps] :is(input, select)")) {
    if (edits.has(field) || isInEditedGroup(field)) continue;
    if (field instanceof HTMLSelectElement) {
      field.selectedIndex = Math.max(
        [...field.options].findIndex((option) => option.defaultSelected),
        0,
      );
    } else if (field instanceof HTMLInputElement) {
      field.checked = field.defaultChecked;
      if (field.value !== field.defaultValue && field.hasAttribute("value")) field.value = field.defaultValue;
    }
  }
}

/** @param {Element} field */
const isInEditedGroup = (field) =>
  field.matches("[type=radio]") &&
  [...edits.keys()].some((edited) => edited.getAttribute("name") === field.getAttribute("name"));
