/** Where each seat is on the screen: the reader at the bottom, and play going to the right. */

/** @type {Record<number, string[]>} */
const PLACES = { 3: ["me", "right", "left"] };

/**
 * @param {import("./types.js").State} state
 * @param {number} seat
 */
export function placeOf(state, seat) {
  const count = state.seats.length;
  return PLACES[count]?.[(seat - (state.seat ?? 0) + count) % count] ?? "me";
}
