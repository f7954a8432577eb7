/** Dou Dizhu at the table. */

import { CardBoard, cardCount } from "../../cards/board.js";
import { FACE_DOWN } from "../../cards/card.js";
import { html } from "../../dom.js";
import { gettext } from "../../words.js";
import { callName, playName } from "./names.js";
import { arrange, refine } from "./sorting.js";

/**
 * @typedef {object} View
 * @property {"bidding" | "playing" | "over"} stage
 * @property {number[]} counts
 * @property {string[] | null} kitty
 * @property {number | null} landlord
 * @property {number} bid
 * @property {number} bombs
 * @property {number} rockets
 * @property {boolean} spring
 * @property {number} unit
 * @property {string[][] | null} hands
 */
/** @typedef {import("../../table/types.js").Match<View>} Match */

/**
 * @param {import("../../table/types.js").State} state
 * @param {Match} match
 */
function info(state, { view }) {
  const kitty = view.kitty ?? [FACE_DOWN, FACE_DOWN, FACE_DOWN];
  return [
    html("span", {}, `${gettext("Stake")} `, html("b", {}, state.table.stake)),
    html("card-row", { cards: kitty.join(" "), title: gettext("The landlord's three cards") }),
    html("span", {}, `${gettext("Multiplier")} `, html("b", {}, `×${view.unit || 1}`)),
  ];
}

/** @type {import("../../table/types.js").Game} */
export const game = {
  createBoard: (line) => new CardBoard(line, { info, callName, playName, arrange, refine }),

  /** @param {Match} match */
  tags({ view }, seat) {
    if (view.landlord === null) return [];
    return view.landlord === seat
      ? [html("span", { class: "tag strong" }, gettext("Landlord"))]
      : [html("span", { class: "tag" }, gettext("Peasant"))];
  },

  /** @param {Match} match */
  holding: ({ view }, seat) => cardCount(view.counts[seat] ?? 0),

  /** @param {Match} match */
  remains({ view }, seat) {
    const hand = [...(view.hands?.[seat] ?? [])].reverse();
    return hand.length > 0 && html("card-row", { cards: hand.join(" ") });
  },

  /** @param {Match} match */
  verdict({ view }) {
    if (view.stage !== "over" || view.landlord === null) return gettext("The match is void");
    return view.counts[view.landlord] ? gettext("The peasants win") : gettext("The landlord wins");
  },

  /** @param {Match} match */
  factors: ({ view }) => [
    gettext("bid %(points)s", { points: view.bid }),
    ...Array(view.bombs).fill(`${gettext("bomb")} 2`),
    ...Array(view.rockets).fill(`${gettext("rocket")} 2`),
    ...(view.spring ? [`${gettext("spring")} 2`] : []),
  ],
};
