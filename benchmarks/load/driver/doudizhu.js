// A Dou Dizhu player that makes legal moves with almost no CPU.

const RANKS = "3456789TJQKA2BR";
/** The median number of moves in a hand among three such players. */
export const USUAL_LENGTH = 53;

/** @typedef {{stage: string, bid: number, hand: string[], lead: {cards: string[]} | null}} View */

/** @param {string} card */
const rankOf = (card) => RANKS.indexOf(card.charAt(0));

/** @param {View} view */
export function chooseMove({ stage, bid, hand, lead }) {
  if (stage !== "playing") return bid ? "pass" : "bid 1";
  const size = lead?.cards.length;
  for (let rank = lead ? rankOf(lead.cards[0] ?? "") + 1 : 0; rank < RANKS.length; rank++) {
    const cards = hand.filter((card) => rankOf(card) === rank);
    if (cards.length >= (size ?? 1)) return cards.slice(0, size).join(" ");
  }
  return "pass";
}
