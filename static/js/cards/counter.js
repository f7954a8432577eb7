/** How many cards of each rank are neither in the reader's hand nor played. */

import { html } from "../dom.js";
import { gettext } from "../words.js";
import { rankName, rankOf } from "./card.js";

/**
 * @param {{ hand: string[], played: string[] }} view
 * @param {boolean} hasJokers
 */
export function drawCounter({ hand, played }, hasJokers) {
  const seen = [...hand, ...played].map(rankOf);
  /** @type {Record<string, string>} */
  const short = { RJ: gettext("RJ"), BJ: gettext("BJ") };
  return [...(hasJokers ? ["RJ", "BJ"] : []), ..."2AKQJT9876543"].map((rank) => {
    const out = (rank in short ? 1 : 4) - seen.filter((other) => other === rank).length;
    const label = { role: "img", "aria-label": `${rankName(rank)}: ${out}`, "data-out": out };
    return html("span", label, short[rank] ?? rankName(rank), html("b", {}, out || "·"));
  });
}
