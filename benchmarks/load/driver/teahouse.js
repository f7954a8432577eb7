import { chooseMove } from "./doudizhu.js";
import { pointName } from "./gomoku.js";
import { requestJson } from "./http.js";
import { Table } from "./table.js";

// As in fixtures.py.
const [FIRST_CODE, TURN_SECONDS] = [100_000, 3600];

/** @param {number} port @returns {Promise<string>} the token */
export async function createGuest(port) {
  return (await requestJson(port, "/api/guests", {})).token;
}

/** @param {number} port @param {string} game @param {string | undefined} token */
export async function createTable(port, game, token) {
  return (await requestJson(port, "/api/tables", { game, turn_seconds: TURN_SECONDS }, token)).code;
}

/** @param {number} port */
export async function countOpenTables(port) {
  let count = 0;
  for (let path = "/api/tables"; path; ) {
    const page = await requestJson(port, path);
    count += page.tables.length;
    path = page.next;
  }
  return count;
}

export class TeahouseTable extends Table {
  code = "";
  /** @type {string[]} */
  #tokens = [];
  #mover = 0;
  #cardMove = "";

  /** Use the table and the players that fixtures.py has stored. */
  async create() {
    this.code = `${FIRST_CODE + this.number}`;
    const name = `player-${this.number}`;
    this.#tokens = Array.from({ length: this.players }, (_, seat) => `${name}-${seat}`);
  }

  async createThroughApi() {
    while (this.#tokens.length < this.players) this.#tokens.push(await createGuest(this.port));
    this.code = await createTable(this.port, this.game, this.#tokens[0]);
  }

  /** @param {number} player */
  connect(player) {
    this.open(player, `/ws/tables/${this.code}`, this.#tokens[player], {
      onMessage: (frame) => this.#onMessage(player, JSON.parse(frame.toString())),
    });
  }

  start() {
    for (const socket of this.sockets) socket.send('{"type":"ready","ready":true}');
  }

  move() {
    const { match, ply } = this;
    const move = this.game === "gomoku" ? pointName(this.plannedMoves[ply] ?? 0) : this.#cardMove;
    this.sockets[this.#mover]?.send(JSON.stringify({ type: "move", match, ply, move }));
  }

  /** @param {number} player @param {any} frame */
  #onMessage(player, { type, error, seat, match }) {
    if (type === "error") this.fail(`errors (${error})`);
    if (type !== "state" || seat === null) return;
    this.onSeated(player);
    if (!match) return;
    if (match.turn === seat) {
      this.#mover = player;
      if (this.game === "doudizhu") this.#cardMove = chooseMove(match.view);
    }
    this.onState(player, match.id, match.ply, match.scores !== null);
  }
}
