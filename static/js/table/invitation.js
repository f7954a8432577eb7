/** Copying the table's link. */

import { find } from "../dom.js";
import { gettext } from "../words.js";

/** @param {Element} invitation */
export function enableCopying(invitation) {
  const link = find(invitation, "input", HTMLInputElement);
  const button = find(invitation, "[data-copy]", HTMLButtonElement);
  const label = button.textContent;
  button.addEventListener("click", () => {
    link.select();
    // Plain HTTP, as on a home network, has no clipboard API.
    if (!document.execCommand("copy")) return;
    button.textContent = gettext("Copied");
    setTimeout(() => button.replaceChildren(label), 2000);
  });
}
