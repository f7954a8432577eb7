/** The sound, flourish and spoken words of each kind of play in a card game. */

import { capitalize, gettext } from "../text.js";
import { mainRank, summarizeMove } from "./board.js";
import { rankName } from "./card.js";

/** @typedef {import("./board.js").Match} Match */
/** @typedef {import("./board.js").CardBoardOptions} Options */

/** @type {Record<string, import("../sound.js").Effect>} */
const EFFECTS = {
  single: "card",
  pair: "pair",
  triple: "triple",
  triple_with_single: "tripleWith",
  triple_with_pair: "tripleWith",
  straight: "straight",
  pair_chain: "pairChain",
  airplane: "airplane",
  airplane_with_singles: "airplane",
  airplane_with_pairs: "airplane",
  four_with_singles: "fourWith",
  four_with_pairs: "fourWith",
  four_with_one: "fourWith",
  bomb: "bomb",
  rocket: "rocket",
  flush: "flush",
  full_house: "fullHouse",
  straight_flush: "straightFlush",
};

/** These come too often to have their names stamped on the table. */
const COMMON_EFFECTS = ["card", "pair", "triple", "tripleWith"];

/**
 * The ranks as players say them, in the singular and the plural.
 * @type {Record<string, string[]>}
 */
const SPOKEN_RANKS = {
  3: [gettext("three"), gettext("threes")],
  4: [gettext("four"), gettext("fours")],
  5: [gettext("five"), gettext("fives")],
  6: [gettext("six"), gettext("sixes")],
  7: [gettext("seven"), gettext("sevens")],
  8: [gettext("eight"), gettext("eights")],
  9: [gettext("nine"), gettext("nines")],
  T: [gettext("ten"), gettext("tens")],
  J: [gettext("jack"), gettext("jacks")],
  Q: [gettext("queen"), gettext("queens")],
  K: [gettext("king"), gettext("kings")],
  A: [gettext("ace"), gettext("aces")],
  2: [gettext("two"), gettext("twos")],
};

/**
 * Summarise the move from `earlier` to `match`, with its effects.
 * @param {Options} options
 * @param {Match} earlier
 * @param {Match} match
 * @returns {import("../table/types.js").MoveSummary}
 */
export function summarizeWithEffects(options, earlier, match) {
  const { kind = "", ...summary } = summarizeMove(options, earlier, match);
  const seat = earlier.turn ?? 0;
  const move = match.view.latest[seat]?.move ?? "";
  const effect = EFFECTS[kind];
  if (move === "pass" && earlier.view.lead) {
    // The ply picks the words, so they never tell whether the pass was forced.
    const speech = match.ply % 3 ? gettext("Cannot beat it") : gettext("Pass");
    return { ...summary, effect: "pass", speech };
  }
  if (!effect) return { ...summary, speech: options.callName(move, earlier.view) ?? undefined };
  const rank = mainRank(move);
  const name = options.playName({ move, kind, rank }, false);
  const speech = [sayRanks(kind, rank) ?? name, sayCardsLeft(match.view.counts[seat])];
  return {
    ...summary,
    effect,
    flourish: COMMON_EFFECTS.includes(effect) ? undefined : capitalize(name),
    speech: speech.filter(Boolean).join(", "),
  };
}

/**
 * Return the words for a play that is called by its rank.
 * @param {string} kind
 * @param {string} rank
 */
function sayRanks(kind, rank) {
  const [one = rankName(rank), ranks = one] = SPOKEN_RANKS[rank] ?? [];
  if (kind === "pair") return gettext("pair of %(ranks)s", { ranks });
  if (kind === "triple") return gettext("three %(ranks)s", { ranks });
  return kind === "single" ? one : null;
}

/** @param {number | undefined} count */
function sayCardsLeft(count) {
  if (count === 1) return gettext("I have just one card left");
  return count === 2 ? gettext("I have just two cards left") : null;
}
