/** The frames of `docs/protocol.md`, and what the room asks of a game. */

/** @typedef {import("../people.js").Player} Player */
/** @typedef {import("../dom.js").Child} Child */

/**
 * @typedef {Player & { ready: boolean, online: boolean, auto: boolean, creator: boolean, total: number }} Sitter
 */

/**
 * @template [View=any]
 * @typedef {object} Match
 * @property {string} id
 * @property {number} epoch
 * @property {number} ply
 * @property {number | null} turn
 * @property {number | null} time_left
 * @property {number} redeal
 * @property {Player[]} players
 * @property {number[] | null} scores
 * @property {View} view
 */

/**
 * @typedef {object} State
 * @property {"state"} type
 * @property {"waiting" | "playing" | "finished"} phase
 * @property {number | null} seat
 * @property {boolean} creator
 * @property {{ turn_seconds: number, stake: number }} table
 * @property {number} watchers
 * @property {(Sitter | null)[]} seats
 * @property {Match | null} match
 */

/** @typedef {{ type: "chat", id: number, name: string, text: string, earlier: boolean }} Chat */
/** @typedef {{ type: "hint", moves: string[], match: string, ply: number }} Hint */
/** @typedef {{ type: "error", error: string, message: string }} Refusal */
/**
 * @typedef {object} Check
 * @property {"check"} type
 * @property {string} move
 * @property {string | null} kind
 * @property {string | null} rank
 * @property {boolean} legal
 * @property {string | null} reason
 */
/** @typedef {State | Chat | Hint | Check | Refusal | { type: "pong" }} Frame */

/**
 * A board draws a match and reports gestures. It holds no rules.
 * @typedef {object} Board
 * @property {HTMLElement} element
 * @property {(state: State, match: Match) => void} show
 * @property {(frame: Hint | Check | Refusal) => void} hear
 */

/**
 * @typedef {object} Game
 * @property {(line: import("./line.js").Line) => Board} createBoard
 * @property {(match: Match, seat: number) => Child[]} tags what a seat is in this match
 * @property {(match: Match, seat: number) => Child} holding what it has left, beside its name
 * @property {(match: Match, seat: number) => Child} remains what it had at the end
 * @property {(match: Match) => string} verdict who won
 * @property {(match: Match) => string[]} factors what the score is the product of
 */

export {};
