/** Where each seat is on the screen: the reader at the bottom, and play going to the right. */

/** @type {Record<number, string[]>} */
const PLACES = { 2: ["me", "top"], 3: ["me", "right", "left"], 4: ["me", "right", "top", "left"] };

/**
 * @param {import("./types.js").State} state
 * @param {number} seat
 */
export function placeOf(state, seat) {
  const count = state.seats.length;
  // On one screen the reader's seat changes with every turn, and the table must not spin.
  const owner = state.seats.findIndex((sitter) => !sitter?.companion);
  const bottom = state.table.one_screen ? owner : (state.seat ?? 0);
  return PLACES[count]?.[(seat - bottom + count) % count] ?? "me";
}
