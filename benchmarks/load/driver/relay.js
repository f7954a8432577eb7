import { pointName } from "./gomoku.js";
import { Table } from "./table.js";

/** A relay knows no rules, so the players start and end their own matches. */
export class RelayTable extends Table {
  /** @param {number} player */
  connect(player) {
    this.open(player, `/${process.pid}-${this.number}`, undefined, {
      onOpen: () => this.onSeated(player),
      onMessage: (frame) => {
        const { match, ply } = JSON.parse(frame.toString());
        this.onState(player, match, ply + 1, ply + 1 === this.plannedMoves.length);
      },
    });
  }

  start() {
    const match = `${Number(this.match) + 1}`;
    for (const player of [0, 1]) this.onState(player, match, 0, false);
  }

  move() {
    const { match, ply } = this;
    const move = pointName(this.plannedMoves[ply] ?? 0);
    this.sockets[ply % 2]?.send(JSON.stringify({ type: "move", match, ply, move }));
  }
}
