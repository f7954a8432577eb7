/** Draws a marked move, and the better one, on the table. */

import { find, html, setChildren, svg } from "../dom.js";
import { gettext } from "../text.js";
import { createBadge, MARKS } from "./data.js";

/** @typedef {import("./data.js").MoveReview & { mark: import("./data.js").Mark }} MarkedMove */
/** @typedef {import("../table/types.js").Board & { grid?: import("../boards/drawing.js").Grid }} Board */

export class MoveDrawing {
  #board;
  #onBoard = svg("g", { class: "review-marks" });
  #onCloth = html("div", { class: "move-pair" });
  /** @type {MarkedMove | null} */
  #move = null;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    if (board.grid) {
      find(board.element, ".board", SVGElement).append(this.#onBoard);
      return;
    }
    board.element.append(this.#onCloth);
    // A hand draws its cards anew when its width changes.
    new ResizeObserver(() => this.#markHand()).observe(
      find(board.element, "card-hand", HTMLElement),
    );
  }

  /**
   * At cards, the table must show the position before the move, from the mover's seat.
   * @param {MarkedMove | null} move
   * @param {any} view the mover's, before the move
   */
  show(move, view) {
    this.#move = move;
    const { grid } = this.#board;
    if (grid) {
      setChildren(this.#onBoard, move ? drawOnGrid(grid, move) : []);
      return;
    }
    this.#board.element.toggleAttribute("data-marked", move !== null);
    const describe = (/** @type {string} */ text) => this.#board.describe(text, view);
    const played = move && html("small", {}, createBadge(move.mark), gettext("Played"));
    setChildren(this.#onCloth, [
      move && html("div", {}, played, describe(move.move)),
      move &&
        html("div", { class: "better" }, html("small", {}, gettext("Better")), describe(move.best)),
    ]);
    this.#markHand();
  }

  #markHand() {
    for (const card of this.#board.element.querySelectorAll("card-hand [data-card]")) {
      const name = card.getAttribute("data-card") ?? "";
      const isBetter = this.#move?.best.split(" ").some((word) => word.split("=")[0] === name);
      card.toggleAttribute("data-better", Boolean(isBetter));
    }
  }
}

/**
 * @param {import("../boards/drawing.js").Grid} grid
 * @param {MarkedMove} move
 */
function drawOnGrid(grid, { move, best, mark }) {
  const listPoints = (/** @type {string} */ text) => text.match(/[a-o]\d+/g) ?? [];
  const [better, played] = [listPoints(best), listPoints(move)];
  const [target, placed] = [better[better.length - 1], played[played.length - 1]];
  const arrow = better.length > 1 ? grid.trail(better) : null;
  arrow?.classList.add("better");
  const badge = placed && svg("g", { "data-mark": mark });
  if (badge) {
    // The badge keeps its size on the screen, whatever the number of lines.
    const [{ x, y }, size] = [
      grid.centre(placed),
      Math.min(grid.width / 28, grid.stoneRadius * 0.85),
    ];
    const offset = grid.stoneRadius * 0.75;
    const [left, top] = [Math.min(x + offset, grid.width - size), Math.max(y - offset, size)];
    badge.append(
      svg("circle", { cx: left, cy: top, r: size }),
      svg("text", { x: left, y: top, "font-size": size * 1.25 }, MARKS[mark].sign),
    );
  }
  return [target && grid.disc(target, "better"), arrow, badge];
}
