import { USUAL_LENGTH } from "./doudizhu.js";
import { generateGame } from "./gomoku.js";
import { Socket } from "./socket.js";
import { recordFault, stats } from "./stats.js";

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
/** The due time of a move that no window measures. */
const UNTIMED = -Infinity;

/**
 * A table's players. They send each move when it is due, or else as soon as every seat has been
 * shown the one before. A subclass speaks one contender's protocol.
 */
export class Table {
  /** @type {Socket[]} */
  sockets = [];
  /** @type {Set<number>} the players whom the server has seated */
  seated = new Set();
  /** @type {number[]} when each move not yet shown was due */
  dueTimes = [];
  /** @type {number[]} this match's moves, in Gomoku */
  plannedMoves = [];
  match = "";
  ply = 0;
  isOver = true;
  isMoving = false;
  isBroken = false;
  afterMatch = () => this.start();
  #matchesStarted = 0;
  /** @type {string[]} */
  #lastShown = [];
  /** @type {(() => void) | null} */
  #onChange = null;

  /** @param {number} port @param {number} number @param {string} game */
  constructor(port, number, game) {
    this.port = port;
    this.number = number;
    this.game = game;
    this.players = game === "doudizhu" ? 3 : 2;
  }

  /** Get the table and its players ready. */
  async create() {}

  /** Open a player's socket, with `open`. @param {number} _player */
  connect(_player) {}

  /** Ask for the next match. */
  start() {}

  /** Send the move for `ply`. */
  move() {}

  async seat() {
    for (let player = 0; player < this.players; player++) this.connect(player);
    await this.#waitFor(() => this.seated.size === this.players);
  }

  async begin() {
    if (!this.isBroken) this.start();
    await this.#waitFor(() => !this.isOver);
  }

  /** Play part of the first match at once, so that tables end their matches at different times. */
  async playHeadStart() {
    const length = this.game === "gomoku" ? this.plannedMoves.length : USUAL_LENGTH;
    const moves = Math.floor(((this.number * GOLDEN_RATIO) % 1) * length);
    for (let count = 0; count < moves; count++) this.queueMove(UNTIMED);
    await this.#waitFor(() => !this.dueTimes.length);
  }

  /** @param {number} due */
  queueMove(due) {
    this.dueTimes.push(due);
    this.#sendNextMove();
  }

  /** Drop the queued moves, except one that has already been sent. */
  clearQueue() {
    this.dueTimes.length = this.isMoving ? 1 : 0;
  }

  /**
   * @param {number} player
   * @param {string} path
   * @param {string | undefined} token
   * @param {Omit<import("./socket.js").Listener, "onDrop">} listener
   */
  open(player, path, token, listener) {
    const onDrop = (/** @type {string} */ reason) =>
      this.fail(`${this.seated.has(player) ? "dropped" : "refused"} sockets (${reason})`);
    this.sockets[player] = new Socket(this.port, path, token, { ...listener, onDrop });
  }

  /** @param {number} player */
  onSeated(player) {
    this.seated.add(player);
    this.#onChange?.();
  }

  /** @param {number} player @param {string} match @param {number} ply @param {boolean} isOver */
  onState(player, match, ply, isOver) {
    const position = `${match} ${ply} ${isOver}`;
    if (position === this.#lastShown[player] || this.isBroken) return;
    this.#lastShown[player] = position;
    for (let other = 0; other < this.players; other++) {
      if (this.#lastShown[other] !== position) return;
    }
    if (this.isOver && match !== this.match && ply === 0) {
      this.plannedMoves = generateGame(this.number * 1000 + this.#matchesStarted++);
    } else if (this.isMoving && match === this.match && ply === this.ply + 1) {
      this.isMoving = false;
      stats.recordMove(this.dueTimes.shift() ?? UNTIMED);
    } else {
      return this.fail("changes that no player made");
    }
    if (this.game === "gomoku" && isOver !== (ply === this.plannedMoves.length)) {
      return this.fail("wins misjudged");
    }
    this.match = match;
    this.ply = ply;
    this.isOver = isOver;
    if (isOver) {
      stats.count("matches");
      this.afterMatch();
    }
    this.#sendNextMove();
    this.#onChange?.();
  }

  /** Record a fault and stop playing. Moves still fall due. @param {string} kind */
  fail(kind) {
    recordFault(kind);
    this.isBroken = true;
    this.#onChange?.();
  }

  #sendNextMove() {
    if (!this.dueTimes.length || this.isMoving || this.isOver || this.isBroken) return;
    this.isMoving = true;
    this.move();
  }

  /** @param {() => boolean} condition @returns {Promise<void>} */
  #waitFor(condition) {
    return new Promise((resolve) => {
      this.#onChange = () => {
        if (!this.isBroken && !condition()) return;
        this.#onChange = null;
        resolve();
      };
      this.#onChange();
    });
  }
}
