/** The ways to sort a hand. Each expects its cards ordered from highest to lowest. */

import { gettext } from "../text.js";
import { rankOf } from "./card.js";

/** @typedef {{ name: string, sort: (cards: string[]) => string[] }} Order */

/** @type {Order} */
export const BY_RANK = { name: gettext("By rank"), sort: (cards) => cards };

/**
 * Puts larger groups of a rank first, and so a play's main cards before its kickers.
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
