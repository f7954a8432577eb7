/** What players call Dou Dizhu's moves. */

import { rankName } from "../../cards/card.js";
import { gettext } from "../../words.js";

/**
 * @param {string} move
 * @param {{ landlord: number | null }} view
 */
export function callName(move, view) {
  if (move === "pass") return view.landlord === null ? gettext("No bid") : gettext("Pass");
  return move.startsWith("bid") ? gettext("Bid %(points)s", { points: move.slice(-1) }) : null;
}

/** @param {import("../../table/types.js").Check} check */
export function playName(check) {
  const values = { rank: rankName(check.rank ?? "") };
  /** @type {Record<string, string>} */
  const names = {
    single: gettext("single %(rank)s", values),
    pair: gettext("pair of %(rank)ss", values),
    triple: gettext("three %(rank)ss", values),
    triple_with_single: gettext("three with one"),
    triple_with_pair: gettext("three with a pair"),
    straight: gettext("straight"),
    pair_chain: gettext("chain of pairs"),
    airplane: gettext("airplane"),
    airplane_with_singles: gettext("airplane with wings"),
    airplane_with_pairs: gettext("airplane with wings"),
    four_with_singles: gettext("four with two"),
    four_with_pairs: gettext("four with two pairs"),
    bomb: gettext("bomb"),
    rocket: gettext("rocket"),
  };
  return names[check.kind ?? ""] ?? gettext("Play");
}
