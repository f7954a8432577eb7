/** A button that is used goes away. Whoever plays by keyboard must not lose their place with it. */

// Never a button that would make a move: the next key was meant for whatever had the focus.
const BY_IMPORTANCE = [
  "table-controls .primary",
  "card-hand [tabindex='0']",
  "stone-board",
  "table-controls button",
];

let byKeyboard = false;
addEventListener("keydown", () => {
  byKeyboard = true;
});
addEventListener("pointerdown", () => {
  byKeyboard = false;
});

export function keepFocus() {
  const active = document.activeElement;
  const isLost = !active || active === document.body || !isShown(active);
  if (!byKeyboard || !(isLost || active.matches("stone-board"))) return;
  const best = BY_IMPORTANCE.flatMap((selector) => [...document.querySelectorAll(selector)]).find(
    isShown,
  );
  if (best instanceof HTMLElement) best.focus();
}

/** @param {Element} element */
function isShown(element) {
  return element.getClientRects().length > 0;
}
