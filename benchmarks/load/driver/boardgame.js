// boardgame.io's lobby API, and the frames that its own client sends through socket.io.

import { requestJson } from "./http.js";
import { Table } from "./table.js";

const [OPEN, PING, PONG] = ["0", "2", "3"];
const [CONNECT, EVENT] = ["40/gomoku,", "42/gomoku,"];
const STATE = /^[^[]*\["(?:sync|update)","([^"]+)".*?"_stateID":(\d+)/;

export class BoardgameTable extends Table {
  #matchID = "";
  /** @type {string[]} */
  #credentials = [];

  async create() {
    const { matchID } = await requestJson(this.port, "/games/gomoku/create", { numPlayers: 2 });
    this.#matchID = matchID;
    for (const player of [0, 1]) {
      const seat = { playerID: `${player}`, playerName: `Guest ${this.number}-${player}` };
      const joined = await requestJson(this.port, `/games/gomoku/${matchID}/join`, seat);
      this.#credentials[player] = joined.playerCredentials;
    }
  }

  /** @param {number} player */
  connect(player) {
    this.open(player, "/socket.io/?EIO=4&transport=websocket", undefined, {
      onMessage: (frame) => this.#onMessage(player, frame.toString()),
    });
  }

  /** Start another match on the same sockets. The first match starts by itself. */
  start() {
    if (!this.isOver) return;
    this.create().then(
      () => {
        for (const player of [0, 1]) this.#sync(player);
      },
      (error) => this.fail(`failed requests (${error.message})`),
    );
  }

  move() {
    const player = this.ply % 2;
    const [playerID, credentials] = [`${player}`, this.#credentials[player]];
    const payload = { type: "place", args: [this.plannedMoves[this.ply]], playerID, credentials };
    this.#emit(player, "update", { type: "MAKE_MOVE", payload }, this.ply, this.match, playerID);
  }

  /** @param {number} player */
  #sync(player) {
    this.#emit(player, "sync", this.#matchID, `${player}`, this.#credentials[player], 2);
  }

  /** @param {number} player @param {unknown[]} event */
  #emit(player, ...event) {
    this.sockets[player]?.send(EVENT + JSON.stringify(event));
  }

  /** @param {number} player @param {string} text */
  #onMessage(player, text) {
    if (text.startsWith(EVENT)) {
      const [, match, ply] = STATE.exec(text) ?? [];
      if (!match) return;
      this.onState(player, match, Number(ply), text.includes('"gameover":'));
      this.onSeated(player);
    } else if (text === PING) this.sockets[player]?.send(PONG);
    else if (text.startsWith(OPEN)) this.sockets[player]?.send(CONNECT);
    else if (text.startsWith(CONNECT)) this.#sync(player);
    else this.fail(`errors (packet ${text.slice(0, 2)})`);
  }
}
