/** Derives the shuffle and other random draws from a proof, as `docs/records.md` describes. */

import { sha256 } from "./sha256.js";

/** @typedef {{ commitment: string, secret: string, nonces: string[], redeal: number }} Proof */

export const RANKS = [..."3456789TJQKA2"];
/** From the lowest to the highest. */
export const SUITED_CARDS = RANKS.flatMap((rank) => [..."dchs"].map((suit) => rank + suit));

/**
 * @param {Proof} proof
 * @param {string} label
 */
function hashFor({ secret, nonces, redeal }, label) {
  return sha256(`${secret}:${nonces.join(",")}:${redeal}:${label}`);
}

/**
 * Shuffle the deck and cut it into piles of `size`. The last pile holds what is left over.
 * @param {Proof} proof
 * @param {string[]} deck
 * @param {number} size
 */
export function dealPiles(proof, deck, size) {
  const shuffled = deck
    .map((card) => ({ card, key: hashFor(proof, card) }))
    .sort((one, other) => (one.key < other.key ? -1 : 1))
    .map(({ card }) => card);
  return Array.from({ length: Math.ceil(deck.length / size) }, (_, pile) =>
    shuffled.slice(pile * size, (pile + 1) * size),
  );
}

/**
 * @param {Proof} proof
 * @param {string} label
 * @param {number} limit
 */
export function drawNumber(proof, label, limit) {
  return Number(BigInt(`0x${hashFor(proof, label)}`) % BigInt(limit));
}

/**
 * @param {string[] | string} one a list, or cards joined by spaces as in a record
 * @param {string[]} [other]
 */
export function sameCards(one, other = []) {
  const cards = typeof one === "string" ? one.split(" ") : [...one];
  return cards.sort().join() === [...other].sort().join();
}
