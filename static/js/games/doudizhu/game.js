/** Dou Dizhu at the table. */

import { CardBoard, drawCardCount, drawCardsLeft } from "../../cards/board.js";
import { createCardRow, FACE_DOWN, rankName, rankOf } from "../../cards/card.js";
import { summarizeWithEffects } from "../../cards/play_effects.js";
import { BY_GROUP, BY_RANK } from "../../cards/sorting.js";
import { dealPiles, drawNumber, RANKS, SUITED_CARDS, sameCards } from "../../deals/shuffle.js";
import { html, tag } from "../../dom.js";
import { capitalize, gettext } from "../../text.js";
import { callName, playName } from "./move_names.js";

/**
 * @typedef {object} View
 * @property {number | null} seat
 * @property {{ seat: number } | null} lead
 * @property {number[]} counts
 * @property {string[] | null} kitty
 * @property {number | null} landlord
 * @property {string} bidding
 * @property {number} bid
 * @property {number} bombs
 * @property {number} rockets
 * @property {boolean} spring
 * @property {number} unit
 * @property {string | null} wild
 * @property {number[]} factors
 * @property {string[] | null} open_hand
 */
/** @typedef {import("../../table/types.js").Match<View>} Match */

const SEATS = 3;
const HIDDEN_KITTY = [FACE_DOWN, FACE_DOWN, FACE_DOWN];
const STRAIGHT_RANKS = "AKQJT9876543";

/**
 * @param {import("../../table/types.js").State} state
 * @param {Match} match
 */
function createInfo(state, { view }) {
  const kitty = view.kitty ?? HIDDEN_KITTY;
  const openHand = view.landlord !== state.seat && view.open_hand;
  /**
   * @param {string} label
   * @param {string | number} value
   */
  const labelled = (label, value) => html("span", {}, `${label} `, html("b", {}, value));
  return [
    view.wild ? labelled(gettext("Wild"), rankName(view.wild)) : html("span", {}, gettext("Kitty")),
    createCardRow(kitty, view.wild, { title: gettext("The landlord's three cards") }),
    labelled(gettext("Multiplier"), `×${view.unit || 1}`),
    openHand &&
      createCardRow([...openHand].reverse(), view.wild, {
        class: "landlord-hand",
        title: gettext("The landlord's hand"),
      }),
  ];
}

/** @param {View} view of a match that ended in a spring */
function springName({ counts, landlord }) {
  return counts[landlord ?? 0] ? gettext("reverse spring") : gettext("spring");
}

/**
 * Drop the duplicates from a drag over a run, so that `7 6 5 4 4 3` selects the straight.
 * @param {string[]} cards from highest to lowest
 */
function preferStraight(cards) {
  const oneOfEach = [...new Map(cards.map((card) => [rankOf(card), card])).values()];
  const isRun = oneOfEach.length >= 5 && STRAIGHT_RANKS.includes(oneOfEach.map(rankOf).join(""));
  return isRun && cards.length < 2 * oneOfEach.length ? oneOfEach : cards;
}

const boardOptions = {
  hasJokers: true,
  orders: [BY_RANK, BY_GROUP],
  info: createInfo,
  /** @param {View} view */
  centrepiece: (view) => view.landlord === null && createCardRow(HIDDEN_KITTY, null),
  callName,
  playName,
  refine: preferStraight,
  // A peasant may let their partner go on, to double the score with a bomb.
  /** @param {View} view */
  mayKeepLastCard: ({ seat, lead, landlord }) =>
    lead !== null && seat !== landlord && lead.seat !== landlord,
};

/** @type {import("../../deals/check.js").DealBuilder} */
function dealing(proof, options) {
  const hands = dealPiles(proof, [...SUITED_CARDS, "BJ", "RJ"], 17);
  const kitty = hands.pop() ?? [];
  const first = drawNumber(proof, "first", SEATS);
  const wild = RANKS[drawNumber(proof, "wild", RANKS.length)];
  /** @param {import("../../deals/verifier.js").Sighting} sighting */
  const showsStart = ({ view, ply }) => view.stage === "bidding" && ply < SEATS;
  return {
    matchesSetup: (setup) =>
      hands.every((hand, seat) => sameCards(setup.hands[seat], hand)) &&
      sameCards(setup.kitty, kitty) &&
      setup.first === first &&
      setup.wild === (options.wild ? wild : undefined),
    hands: ({ landlord }) =>
      hands.map((hand, seat) => (seat === landlord ? [...hand, ...kitty] : hand)),
    matchesSighting(sighting) {
      const { view, ply, turn } = sighting;
      if (showsStart(sighting)) return turn === (first + ply) % SEATS;
      return (
        !view.kitty || (sameCards(view.kitty, kitty) && view.wild === (options.wild ? wild : null))
      );
    },
    showsStart,
  };
}

/** @type {import("../../table/types.js").Game} */
export const game = {
  layout: "cards",
  createBoard: (connection) => new CardBoard(connection, boardOptions),
  holding: drawCardCount,
  remains: drawCardsLeft,
  dealing,

  recount(earlier, match) {
    const summary = summarizeWithEffects(boardOptions, earlier, match);
    if (!match.view.spring) return summary;
    const name = springName(match.view);
    const speech = `${summary.speech}, ${name}`;
    return { ...summary, effect: "spring", flourish: capitalize(name), speech };
  },

  /** @param {Match} match */
  tags({ view }, seat) {
    if (view.landlord === null) return [];
    const factor = view.factors[seat] ?? 1;
    return [
      view.landlord === seat ? tag(gettext("Landlord"), "strong") : tag(gettext("Peasant")),
      factor > 1 && tag(gettext("double ×%(factor)s", { factor })),
    ];
  },

  /** @param {Match} match */
  hat({ view }, seat) {
    if (view.landlord === null) return null;
    return view.landlord === seat ? "hat-landlord" : "hat-peasant";
  },

  /** @param {Match} match */
  verdict: ({ view }) =>
    view.counts[view.landlord ?? 0] ? gettext("The peasants win") : gettext("The landlord wins"),

  /** @param {Match} match */
  explain({ view }, stake) {
    if (view.landlord === null) return gettext("Nobody became the landlord");
    const robs = view.bidding === "rob" && view.bid ? Math.log2(view.bid) : 0;
    const points = view.bid / 2 ** robs;
    const doublings = [
      ...Array(robs).fill(gettext("rob")),
      ...(view.open_hand ? [gettext("open hand")] : []),
      ...Array(view.bombs).fill(gettext("bomb")),
      ...Array(view.rockets).fill(gettext("rocket")),
      ...(view.spring ? [springName(view)] : []),
    ];
    const bid = gettext("bid %(points)s", { points });
    let unit = [bid, ...doublings.map((cause) => `${cause} 2`)].join(" × ");
    if (view.unit < points * 2 ** doublings.length) {
      unit = gettext("(%(unit)s, capped at %(cap)s)", { unit, cap: view.unit });
    }
    if (view.factors.some((factor) => factor > 1)) {
      unit += ` × ${gettext("the landlord's double × the peasant's")}`;
    }
    return stake ? `${unit} × ${gettext("stake %(stake)s", { stake })}` : unit;
  },
};
