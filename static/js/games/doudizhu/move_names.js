/** The display names of Dou Dizhu's moves. */

import { rankName } from "../../cards/card.js";
import { gettext } from "../../text.js";

/** @type {Record<string, string>} */
const CALL_NAMES = {
  call: gettext("Call"),
  rob: gettext("Rob"),
  double: gettext("Double"),
  redouble: gettext("Redouble"),
  show: gettext("Show the hand"),
};

/**
 * @param {string} move
 * @param {{ stage: string, bid: number, bidding: string }} view
 */
export function callName(move, view) {
  if (move.startsWith("bid")) return gettext("Bid %(points)s", { points: move.slice(-1) });
  if (move !== "pass") return CALL_NAMES[move] ?? null;
  if (view.stage === "doubling") return gettext("No double");
  if (view.stage === "showing") return gettext("Keep it hidden");
  if (view.stage !== "bidding") return gettext("Pass");
  return view.bidding === "rob" && view.bid ? gettext("No rob") : gettext("No bid");
}

/**
 * @param {import("../../table/types.js").NamedPlay} play
 * @param {boolean} withRank to tell one reading of wild cards from another
 */
export function playName(play, withRank) {
  const values = { rank: rankName(play.rank ?? "") };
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
  const name = names[play.kind ?? ""] ?? gettext("Play");
  return withRank && !name.includes(values.rank) ? `${name} (${values.rank})` : name;
}
