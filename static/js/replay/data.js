/** Converts the server's replay data into the frames that the table's components expect. */

import { find } from "../dom.js";
import { GAMES } from "../games/index.js";

/** @typedef {import("../table/types.js").Match} Match */

/**
 * @typedef {object} ReplayData
 * @property {{ game: string, moves: string[] }} record
 * @property {{ turn: number | null, views: any[] }[]} steps each has one view per seat, or one for all
 * @property {number[] | null} scores
 * @property {Match["ending"]} ending
 * @property {import("../players.js").Player[]} players
 * @property {number} seat the user's own, or else the first
 * @property {number} stake
 */

/**
 * Read the page's replay, and call `start` once its game has loaded.
 * @param {(data: ReplayData, game: import("../table/types.js").Game) => unknown} start
 */
export function loadReplay(start) {
  /** @type {ReplayData} */
  const data = JSON.parse(find(document, "#replay", HTMLElement).textContent);
  GAMES[data.record.game]?.load().then(({ game }) => start(data, game));
}

/**
 * @param {ReplayData} script
 * @param {number} ply
 * @param {number} seat
 * @returns {Match}
 */
export function matchAt({ steps, scores, ending, players }, ply, seat) {
  const { turn = null, views = [] } = steps[ply] ?? {};
  const isOver = scores !== null && ply === steps.length - 1;
  return {
    id: "replay",
    epoch: 0,
    ply,
    turn: isOver ? null : turn,
    time_left: null,
    clocks: null,
    redeal: 0,
    rated: false,
    ending: isOver ? ending : null,
    players,
    scores: isOver ? scores : null,
    view: views[seat] ?? views[0],
  };
}

/**
 * @param {ReplayData} script
 * @param {Match} match
 * @param {number} seat
 * @returns {import("../table/types.js").State}
 */
export function buildState({ stake }, match, seat) {
  const seatDefaults = { guest: false, ready: false, online: true, auto: false, creator: false };
  return {
    type: "state",
    phase: match.scores ? "finished" : "playing",
    seat,
    creator: false,
    commitment: null,
    table: {
      turn_seconds: 0,
      total_seconds: 0,
      stake,
      max_watchers: null,
      locked: false,
      one_screen: false,
      quick: false,
      rated: false,
    },
    watchers: 0,
    seats: match.players.map((player, at) => ({
      ...player,
      ...seatDefaults,
      // Without a stake, a score would be mistaken for points.
      total: stake ? (match.scores?.[at] ?? 0) : 0,
      level: null,
    })),
    match,
  };
}

/**
 * Return each move with its seat, and the stage in which it was made.
 * @param {ReplayData} script
 */
export function listMoves({ record, steps }) {
  return record.moves.map((move, ply) => ({
    seat: steps[ply]?.turn ?? 0,
    move,
    stage: steps[ply]?.views[0].stage,
  }));
}

/**
 * Return the record cut off at this ply.
 * @param {ReplayData} script
 * @param {number} ply
 */
export function recordAt({ record }, ply) {
  return { ...record, moves: record.moves.slice(0, ply) };
}
