/** The quick match waiting page. */

import { find, html, renderIfChanged } from "../dom.js";
import { capitalize, gettext } from "../text.js";
import { COMPUTER_OFFER_DELAY_MS, QuickMatchSearch } from "./search.js";

const root = find(document, ".queue", HTMLElement);
const status = find(root, "[role=status]", HTMLElement);
const otherSeats = find(root, ".other-seats", HTMLElement);
const computerForm = find(root, "form", HTMLFormElement);

// Kept in the history entry, so that a reload does not delay the offer of computers.
const startedAt = history.state?.startedAt ?? Date.now();
history.replaceState({ startedAt }, "");

/**
 * @param {string} headline
 * @param {string} detail
 * @param {boolean} isSearching
 */
function show(headline, detail, isSearching) {
  renderIfChanged(status, [headline, detail], () => [
    html("b", {}, headline),
    html("span", {}, detail),
  ]);
  root.toggleAttribute("data-searching", isSearching);
  computerForm.hidden = !isSearching || Date.now() < startedAt + COMPUTER_OFFER_DELAY_MS;
  root.toggleAttribute("data-offers-computers", !computerForm.hidden);
}

/**
 * Draw the other seats round the table: taken by someone who was found, or still free.
 * @param {number} found
 * @param {number} needed
 */
function showSeats(found, needed) {
  otherSeats.dataset.seats = String(needed);
  renderIfChanged(otherSeats, [found, needed], () =>
    Array.from({ length: needed - 1 }, (_, index) =>
      html("span", { class: index < found - 1 ? "queue-seat taken" : "queue-seat" }),
    ),
  );
}

/** @type {QuickMatchSearch} */
const search = new QuickMatchSearch(root.dataset.game ?? "", {
  onSeated: (code) => search.navigateTo(`/t/${code}#start`),
  onProgress(found, needed) {
    const count = gettext("Players found: %(found)s of %(needed)s", { found, needed });
    show(gettext("Looking for players…"), count, true);
    showSeats(found, needed);
  },
  onUnreachable() {
    const detail = gettext("The search goes on when the connection is back.");
    show(gettext("Reconnecting…"), detail, false);
  },
  onRejected: (message) => show("", capitalize(message), false),
});
search.setEnabled(true);

computerForm.addEventListener("submit", (event) => {
  event.preventDefault();
  search.level = String(new FormData(computerForm).get("level"));
  find(computerForm, "button", HTMLButtonElement).disabled = true;
});
find(root, "[data-cancel]", HTMLElement).addEventListener("click", (event) => {
  event.preventDefault();
  search.setEnabled(false);
  search.navigateTo("/");
});
