/** A review as the server sends it, and the names of its marks. */

import { html } from "../dom.js";
import { gettext } from "../text.js";

/** @typedef {"inaccuracy" | "mistake" | "blunder"} Mark */

/**
 * @typedef {object} MoveReview
 * @property {number} seat
 * @property {string} move
 * @property {string} best
 * @property {number} chance
 * @property {number} chance_after
 * @property {number} loss
 * @property {Mark | null} mark
 * @property {string} [reason]
 * @property {boolean} [forced]
 */

/**
 * @typedef {object} SeatSummary
 * @property {number} accuracy
 * @property {number} choices
 * @property {Partial<Record<Mark, number>>} marks
 * @property {number | null} cards_chance
 * @property {boolean} bad_cards
 */

/** @typedef {{ status: "done", moves: MoveReview[], seats: SeatSummary[] }} Review */
/** @typedef {{ status: "pending", progress: number, ahead: number }} PendingReview */
/** @typedef {{ status: "failed", message?: string }} FailedReview */
/** @typedef {Review | PendingReview | FailedReview} ReviewState */

/** @type {Record<Mark, { sign: string, name: string }>} */
export const MARKS = {
  inaccuracy: { sign: "?!", name: gettext("Inaccuracy") },
  mistake: { sign: "?", name: gettext("Mistake") },
  blunder: { sign: "??", name: gettext("Blunder") },
};

/** @param {Mark} mark */
export function createBadge(mark) {
  const { sign, name } = MARKS[mark];
  return html("i", { class: "mark", "data-mark": mark, role: "img", "aria-label": name }, sign);
}

/** @param {number} chance */
export function formatChance(chance) {
  return `${Math.round(100 * chance)}%`;
}

/**
 * Return the index of each of a seat's marked moves.
 * @param {MoveReview[]} moves
 * @param {number} seat
 */
export function listMarked(moves, seat) {
  return moves.flatMap((move, index) => (move.mark && move.seat === seat ? [index] : []));
}
