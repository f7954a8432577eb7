// The Gomoku games that every contender is sent. A point is row × SIZE + column.

export const SIZE = 15;
/** @type {[number, number][]} */
const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [1, 1],
  [1, -1],
];
const [SHORTEST, LONGEST] = [30, 60];

/** @param {number[]} board @param {number} point @param {number} stone */
export function makesFive(board, point, stone) {
  /** @param {number} across @param {number} up */
  const run = (across, up) => {
    let length = 0;
    let x = (point % SIZE) + across;
    let y = Math.floor(point / SIZE) + up;
    for (; x >= 0 && x < SIZE && board[y * SIZE + x] === stone; x += across, y += up) length++;
    return length;
  };
  return DIRECTIONS.some(([across, up]) => run(across, up) + run(-across, -up) >= 4);
}

/** @param {number} point */
export function pointName(point) {
  return `${"abcdefghijklmno"[point % SIZE]}${Math.floor(point / SIZE) + 1}`;
}

/**
 * Return the moves of a game that only the last move wins. The same seed gives the same game.
 * @param {number} seed
 * @returns {number[]}
 */
export function generateGame(seed) {
  let rngState = Math.imul(seed + 1, 0x9e3779b1);
  const randomBelow = (/** @type {number} */ sides) => {
    rngState = (Math.imul(rngState, 1664525) + 1013904223) >>> 0;
    return Math.floor((rngState / 2 ** 32) * sides);
  };
  const length = SHORTEST + randomBelow(LONGEST - SHORTEST + 1);
  const [across, up] = DIRECTIONS[randomBelow(DIRECTIONS.length)] ?? [1, 0];
  const middle = (5 + randomBelow(5)) * SIZE + 5 + randomBelow(5);
  const row = [-2, -1, 0, 1, 2].map((step) => middle + step * (up * SIZE + across));
  const stoneAt = (/** @type {number} */ ply) => 1 + (ply % 2);
  const board = Array(SIZE * SIZE).fill(0);
  for (const point of row) board[point] = stoneAt(length - 1);

  return Array.from({ length }, (_, ply) => {
    // The winner builds the row with every third move, ending on the last.
    const rowPoint = row[(length - 1 - ply) / 6];
    if (rowPoint !== undefined) return rowPoint;
    for (;;) {
      const point = (2 + randomBelow(11)) * SIZE + 2 + randomBelow(11);
      if (board[point] || makesFive(board, point, stoneAt(ply))) continue;
      board[point] = stoneAt(ply);
      return point;
    }
  });
}
