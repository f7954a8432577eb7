/** Picking cards for the finger. Nothing here judges a move. */

import { rankOf } from "../../cards/card.js";

const CHAINING_RANKS = "AKQJT9876543";

/**
 * A sweep over `7 6 5 4 4 3` means the straight.
 * @param {string[]} swept in falling order
 */
export function refine(swept) {
  const oneOfEach = [...new Map(swept.map((card) => [rankOf(card), card])).values()];
  const isRun = oneOfEach.length >= 5 && CHAINING_RANKS.includes(oneOfEach.map(rankOf).join(""));
  return isRun && swept.length < 2 * oneOfEach.length ? oneOfEach : swept;
}
