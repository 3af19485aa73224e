// Telling a browser that it is too old. This is no module, and uses no new syntax, so that any browser can run it.
// `browserslist` in `package.json` names the oldest that will do. Each test here is of something that came in one of them.

(function () {
  function isNewEnough() {
    var form = document.createElement("form");
    var button = form.appendChild(document.createElement("button"));
    button.name = "pressed";
    var sendsItsButton = new FormData(form, button).has("pressed"); // Safari 16.4 and Chrome 112.
    var hasNewArrays = Boolean(Array.prototype.toSorted) && Boolean(Array.prototype.toReversed);
    return sendsItsButton && hasNewArrays && CSS.supports("selector(:has(a))"); // Firefox 121.
  }

  var isTooOld = true;
  try {
    isTooOld = !isNewEnough();
  } finally {
    if (isTooOld) document.documentElement.className += " too-old";
  }
})();
