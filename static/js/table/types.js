/** The frames of `docs/protocol.md`, and the interface between the table page and a game. */

/** @typedef {import("../players.js").Player} Player */
/** @typedef {import("../dom.js").Child} Child */

/**
 * @typedef {Player & { guest: boolean, ready: boolean, online: boolean, auto: boolean, creator: boolean, total: number, level: string | null, plain?: boolean, freed_in?: number | null }} SeatedPlayer
 */

/** @typedef {{ what: "draw" | "takeback", seat: number }} Offer */

/**
 * @template [View=any]
 * @typedef {object} Match
 * @property {string} id
 * @property {number} epoch
 * @property {number} ply
 * @property {number | null} turn
 * @property {number | null} time_left
 * @property {number[] | null} clocks
 * @property {number} redeal
 * @property {boolean} rated
 * @property {Offer[]} [offers] all that are open
 * @property {{ kind: "resign" | "timeout" | "agreement" | "abandoned" | "foul" } | null} ending
 * @property {Player[]} players
 * @property {number[] | null} scores
 * @property {View} view
 */

/**
 * @typedef {object} TableTerms
 * @property {number} turn_seconds
 * @property {number} total_seconds
 * @property {number} stake
 * @property {number | null} max_watchers
 * @property {boolean} locked
 * @property {boolean} one_screen
 * @property {boolean} quick
 * @property {boolean} rated
 * @property {{ url: string, round: number, matches: number, duplicate: boolean } | null} [tournament]
 * @property {string | null} [club]
 */

/**
 * How far a tournament's table has come with its matches.
 * @typedef {object} Series
 * @property {number} played
 * @property {number | null} starts_in
 * @property {number[]} absent
 * @property {boolean} over
 * @property {boolean} stopped
 * @property {boolean} sealed
 */

/**
 * A replay leaves out the optional fields.
 * @typedef {object} State
 * @property {"state"} type
 * @property {"waiting" | "playing" | "finished" | "closed"} phase
 * @property {number | null} seat
 * @property {boolean} creator
 * @property {string | null} commitment
 * @property {TableTerms} table
 * @property {boolean} [closed_to_newcomers]
 * @property {number[]} [held]
 * @property {number[]} [waiting_for]
 * @property {boolean} [leaving_penalised]
 * @property {number} [connections]
 * @property {number} watchers
 * @property {(SeatedPlayer | null)[]} seats
 * @property {Match | null} match
 * @property {Series | null} [series]
 */

/** @typedef {{ type: "chat", id: number, name: string, text: string, earlier: boolean, program: boolean }} ChatFrame */
/** @typedef {{ type: "announcement", id: number, text: string }} AnnouncementFrame */
/** @typedef {{ type: "hint", moves: string[], match: string, epoch: number, ply: number }} HintFrame */
/** @typedef {{ type: "error", error: string, message: string }} ErrorFrame */
/** @typedef {{ move: string, kind: string | null, rank: string | null }} NamedPlay */
/** @typedef {NamedPlay & { type: "check", legal: boolean, reason: string | null, readings: NamedPlay[] }} CheckFrame */
/** @typedef {State | ChatFrame | AnnouncementFrame | HintFrame | CheckFrame | ErrorFrame | import("./history.js").HistoryFrame | { type: "pong" }} Frame */

/**
 * @typedef {object} MoveSummary
 * @property {string} words for a screen reader
 * @property {import("../sound.js").Effect} effect
 * @property {string} [flourish] a word to show large for a moment
 * @property {string} [speech] what the device's voice says
 */

/** @typedef {Pick<import("./connection.js").TableConnection, "pendingMove" | "move" | "send"> & { readOnly?: boolean }} MoveSender */

/** @typedef {{ ply: number, view: any, leave: () => void }} PastPosition its view is undefined until it arrives */

/**
 * A board draws a match and turns the user's input into moves. It knows no rules.
 * @typedef {object} Board
 * @property {HTMLElement} element
 * @property {(state: State, match: Match) => void} show
 * @property {(frame: HintFrame | CheckFrame | ErrorFrame) => void} receive
 * @property {(move: string, view: any) => Child} describe presents a move that is legal in that view
 * @property {(move: string, seat: number, view: any) => string | null} [moveColour] marks a move in the list with a stone
 * @property {(past: PastPosition | null) => void} [showPast] lets the list of moves be stepped through
 */

/**
 * @typedef {object} Game
 * @property {"cards" | "stones"} layout with "stones", the board stays visible beside the result
 * @property {(connection: MoveSender) => Board} createBoard
 * @property {(match: Match, seat: number) => Child[]} tags labels for a seat, such as its colour
 * @property {(earlier: Match, match: Match) => MoveSummary} recount summarises the move from `earlier` to `match`
 * @property {(match: Match, stake: number) => string} explain says how the result came about
 * @property {(match: Match, seat: number) => Child} [holding] shown beside a seat, such as its card count
 * @property {(match: Match, seat: number) => string | null} [hat] the id of a sprite that shows a seat's role
 * @property {(match: Match, seat: number) => Child} [remains] what a seat had left at the end
 * @property {(match: Match) => string} [verdict] names the winners, if they can be a team
 * @property {import("../deals/check.js").DealBuilder} [dealing] deals the game from a proof
 */

export {};
