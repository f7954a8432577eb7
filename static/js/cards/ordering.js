/** The orders in which a hand can be held. Each takes the cards from highest to lowest. */

import { gettext } from "../words.js";
import { rankOf } from "./card.js";

/** @typedef {{ name: string, sort: (cards: string[]) => string[] }} Order */

/** @type {Order} */
export const BY_RANK = { name: gettext("By rank"), sort: (cards) => cards };

/**
 * Also puts a play's body before its kickers.
 * @type {Order}
 */
export const BY_GROUP = {
  name: gettext("By group"),
  sort(cards) {
    /** @param {string} card */
    const group = (card) => card.split("=")[1] ?? (/^[BR]J/.test(card) ? "joker" : rankOf(card));
    /** @param {string} card */
    const size = (card) => cards.filter((other) => group(other) === group(card)).length;
    /** @param {string} card */
    const weight = (card) => (group(card) === "joker" && size(card) === 2 ? 5 : size(card));
    return [...cards].sort((a, b) => weight(b) - weight(a));
  },
};

/** @type {Order} */
export const BY_SUIT = {
  name: gettext("By suit"),
  sort: (cards) => [..."shcd"].flatMap((suit) => cards.filter((card) => card.endsWith(suit))),
};
