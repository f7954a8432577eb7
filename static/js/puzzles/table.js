/** Shows a line of a puzzle with the table page's seats and board, and every hand open. */

import { find, html, renderIfChanged } from "../dom.js";
import { displayName } from "../players.js";
import { buildState, listMoves, matchAt } from "../replay/data.js";
import { playEffect } from "../sound.js";
import { MoveList } from "../table/move_list.js";
import { seatPosition, TableSeats } from "../table/seats.js";

/** @typedef {import("../replay/data.js").ReplayData} ReplayData */

export class PuzzleTable {
  board;
  #game;
  #seats = find(document, "table-seats", TableSeats);
  #hands = find(document, ".open-hands", HTMLElement);
  #moveList = find(document, "move-list", MoveList);

  /**
   * @param {import("../table/types.js").Game} game
   * @param {number} seats
   * @param {import("../table/types.js").MoveSender} sender
   * @param {(ply: number) => void} onSeek
   */
  constructor(game, seats, sender, onSeek) {
    this.#game = game;
    this.board = game.createBoard(sender);
    const playArea = find(document, ".play-area", HTMLElement);
    Object.assign(playArea.dataset, { layout: game.layout, seats, seated: "" });
    playArea.toggleAttribute("data-open-hands", Boolean(game.remains));
    playArea.append(this.board.element);
    this.#moveList.start(this.board, onSeek);
    const upright = matchMedia("(orientation: portrait)");
    const arrange = () => this.#moveList.classList.toggle("strip", upright.matches);
    upright.addEventListener("change", arrange);
    arrange();
  }

  /**
   * @param {ReplayData} line
   * @param {number} ply
   * @param {number} listed how many of the line's moves the list may show
   */
  show(line, ply, listed) {
    // A rated match has no Hint button. The page has its own.
    const match = { ...matchAt(line, ply, line.seat), rated: true };
    const state = buildState(line, match, line.seat);
    this.#seats.show(state, match, this.#game, () => {});
    this.board.show(state, match);
    this.#moveList.show(match, listMoves(line).slice(0, listed), ply);
    if (!this.#game.remains) return;
    const hands = line.steps[ply]?.views.map((view) => view.hand);
    const opened = { ...match, view: { ...match.view, hands } };
    renderIfChanged(this.#hands, hands, () =>
      line.players.map((player, seat) => {
        const position = seatPosition(state, seat);
        const group = {
          role: "group",
          "aria-label": displayName(player),
          "data-position": position,
        };
        return position !== "me" && html("div", group, this.#game.remains?.(opened, seat));
      }),
    );
  }

  /**
   * Play the sound of the move that led to this ply, and tell a screen reader of it.
   * @param {ReplayData} line
   * @param {number} ply
   */
  announce(line, ply) {
    const earlier = matchAt(line, ply - 1, line.seat);
    const { words, effect } = this.#game.recount(earlier, matchAt(line, ply, line.seat));
    const mover = line.players[earlier.turn ?? 0];
    playEffect(effect);
    find(document, ".announcer", HTMLElement).textContent =
      `${mover && displayName(mover)}: ${words}`;
  }
}
