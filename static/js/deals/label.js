/** The link that says whether a deal passed this browser's check. */

import { html } from "../dom.js";
import { gettext } from "../text.js";

/** @type {Record<string, [string, string]>} */
const LABELS = {
  passed: ["passed", gettext("✓ Deal checked")],
  secret: ["failed", gettext("Deal check FAILED: wrong secret")],
  nonce: ["failed", gettext("Deal check FAILED: wrong number")],
  cards: ["failed", gettext("Deal check FAILED: wrong cards")],
  garbled: ["failed", gettext("Deal check FAILED: broken proof")],
  missed: ["unchecked", gettext("Deal not checked: you came late")],
  replaced: ["unchecked", gettext("Deal not checked: another device?")],
  absent: ["unchecked", gettext("Deal not checked by this browser")],
  offline: ["unchecked", gettext("Deal not checked: try a reload")],
};

/** @param {Promise<string>} pendingResult */
export function createDealCheck(pendingResult) {
  const link = html("a", { href: "/deals/", target: "_blank" }, gettext("Checking the deal…"));
  pendingResult.then((result) => {
    [link.dataset.deal, link.textContent = ""] = LABELS[result] ?? [];
  });
  return html("span", { role: "status" }, link);
}
