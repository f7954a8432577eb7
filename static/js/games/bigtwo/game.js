/** Big Two at the table. */

import { CardBoard, drawCardCount, drawCardsLeft } from "../../cards/board.js";
import { cardName, rankName } from "../../cards/card.js";
import { summarizeWithEffects } from "../../cards/play_effects.js";
import { BY_GROUP, BY_RANK, BY_SUIT } from "../../cards/sorting.js";
import { dealPiles, SUITED_CARDS, sameCards } from "../../deals/shuffle.js";
import { tag } from "../../dom.js";
import { gettext } from "../../text.js";

/**
 * @typedef {object} View
 * @property {{ settlement: string }} house
 * @property {number[]} counts
 * @property {string | null} opening_card
 * @property {boolean} must_guard
 * @property {string[][] | null} hands
 * @property {number[] | null} multipliers
 */
/** @typedef {import("../../table/types.js").Match<View>} Match */

/** @type {import("../../cards/board.js").CardBoardOptions} */
const boardOptions = {
  hasJokers: false,
  orders: [BY_RANK, BY_GROUP, BY_SUIT],
  callName: (move) => (move === "pass" ? gettext("Pass") : null),

  playName(play) {
    const values = { rank: rankName(play.rank ?? "") };
    /** @type {Record<string, string>} */
    const names = {
      single: gettext("single %(rank)s", values),
      pair: gettext("pair of %(rank)ss", values),
      triple: gettext("three %(rank)ss", values),
      straight: gettext("straight"),
      flush: gettext("flush"),
      full_house: gettext("full house"),
      four_with_one: gettext("four with one"),
      straight_flush: gettext("straight flush"),
    };
    return names[play.kind ?? ""] ?? gettext("Play");
  },

  /** @param {View} view */
  advice(view) {
    const card = view.opening_card && cardName(view.opening_card);
    if (card) return gettext("Lead with the %(card)s", { card });
    return view.must_guard ? gettext("The next player has one card: guard it!") : "";
  },
};

/** @type {import("../../deals/check.js").DealBuilder} */
function dealing(proof) {
  const seats = proof.nonces.length;
  const hands = dealPiles(proof, SUITED_CARDS, seats === 4 ? 13 : 17);
  const leftOver = hands.splice(seats).flat();
  const spare = seats === 3 ? leftOver : [];
  const lowest = SUITED_CARDS.find((card) => !leftOver.includes(card)) ?? "";
  return {
    matchesSetup: (setup) =>
      hands.every((hand, seat) => sameCards(setup.hands[seat], hand)) &&
      sameCards(setup.spare ?? [], spare),
    hands: () => hands.map((hand) => (hand.includes(lowest) ? [...hand, ...spare] : hand)),
    // The proof decides nothing but the cards.
    matchesSighting: () => true,
    showsStart: () => true,
  };
}

/** @type {import("../../table/types.js").Game} */
export const game = {
  layout: "cards",
  createBoard: (connection) => new CardBoard(connection, boardOptions),
  holding: drawCardCount,
  remains: drawCardsLeft,
  dealing,
  recount: (earlier, match) => summarizeWithEffects(boardOptions, earlier, match),

  /** @param {Match} match */
  tags({ view }, seat) {
    const [count, times] = [view.counts[seat], view.multipliers?.[seat]];
    return count && times ? [tag(gettext("%(count)s left × %(times)s", { count, times }))] : [];
  },

  /** @param {Match} match */
  explain({ view }, stake) {
    const rule =
      view.house.settlement === "pairwise"
        ? gettext("differences in cards left")
        : gettext("cards left");
    return stake ? `${rule} × ${gettext("stake %(stake)s", { stake })}` : rule;
  },
};
