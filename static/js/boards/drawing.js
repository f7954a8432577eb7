/** Draws a board's grid, stones and marks as SVG. One cell is 10 units wide. */

import { svg } from "../dom.js";

const CELL = 10;

export class Grid {
  /** @param {number} size */
  constructor(size) {
    this.size = size;
    this.margin = size > 9 ? 10 : 7.5;
    this.width = CELL * (size - 1) + 2 * this.margin;
  }

  /** @param {string} point such as h8 */
  centre(point) {
    const [column, row] = [point.charCodeAt(0) - 97, Number(point.slice(1))];
    return { x: this.margin + CELL * column, y: this.margin + CELL * (this.size - row) };
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  nearestPoint(x, y) {
    const [column = 0, fromTop = 0] = [x, y].map((at) =>
      Math.max(0, Math.min(this.size - 1, Math.round((at - this.margin) / CELL))),
    );
    return `${String.fromCharCode(97 + column)}${this.size - fromTop}`;
  }

  /**
   * @param {string} point
   * @param {number} right
   * @param {number} down
   */
  neighbour(point, right, down) {
    const { x, y } = this.centre(point);
    return this.nearestPoint(x + CELL * right, y + CELL * down);
  }

  /** @param {boolean} labelled */
  draw(labelled) {
    const { size, margin, width } = this;
    const steps = Array.from({ length: size }, (_, step) => margin + CELL * step);
    const far = width - margin;
    const lines = steps.map((at) => `M${margin} ${at}H${far}M${at} ${margin}V${far}`).join("");
    const style = { class: "coordinate", "font-size": size > 9 ? 4.4 : 2.2 };
    const edge = (margin - 4.6) / 2;
    const labels = steps.flatMap((at, step) => [
      svg("text", { ...style, x: at, y: width - edge }, String.fromCharCode(97 + step)),
      svg("text", { ...style, x: edge + 0.3, y: at }, size - step),
    ]);
    const stars = size === 15 ? ["d4", "l4", "h8", "d12", "l12"] : [];
    return svg(
      "svg",
      { class: "board", viewBox: `0 0 ${width} ${width}` },
      svg("rect", { class: "wood", width, height: width, rx: width / 50 }),
      svg("path", { class: "grid-lines", d: lines }),
      ...stars.map((point) => this.disc(point, "star", 0.9)),
      ...(labelled ? labels : []),
    );
  }

  /**
   * @param {string} point
   * @param {string} className
   * @param {number} [radius] defaults to a stone's
   */
  disc(point, className, radius = this.size > 9 ? 4.6 : 3.9) {
    const { x, y } = this.centre(point);
    return svg("circle", { class: className, "data-point": point, cx: x, cy: y, r: radius });
  }

  /** @param {{ black: string[], white: string[] }} view */
  stones({ black, white }) {
    return [
      ...black.map((point) => this.disc(point, "stone black")),
      ...white.map((point) => this.disc(point, "stone white")),
    ];
  }

  /** @param {{ placed: string[], black: string[] }} view */
  numbers({ placed, black }) {
    return placed.map((point, index) => {
      const className = black.includes(point) ? "number on-black" : "number";
      const size = this.size > 9 && index < 99 ? 4.8 : 3.6;
      return svg("text", { class: className, ...this.centre(point), "font-size": size }, index + 1);
    });
  }

  /** @param {string} point */
  cross(point) {
    const { x, y } = this.centre(point);
    return svg("path", {
      class: "cross",
      "data-point": point,
      d: `M${x - 2} ${y - 2}l4 4m0-4-4 4`,
    });
  }

  /**
   * @param {string[]} points
   * @param {string} className
   */
  stroke(points, className) {
    const corners = points.map((point) => Object.values(this.centre(point)).join());
    return svg("polyline", { class: className, points: corners.join(" ") });
  }
}

/** `<board-diagram size="5" black="a1 b2" white="c1" crosses="c3">`: an example on a rules page. */
class BoardDiagram extends HTMLElement {
  connectedCallback() {
    /** @param {string} name */
    const points = (name) => this.getAttribute(name)?.split(" ") ?? [];
    const grid = new Grid(Number(this.getAttribute("size")));
    const board = grid.draw(false);
    board.append(...grid.stones({ black: points("black"), white: points("white") }));
    board.append(...points("crosses").map((point) => grid.cross(point)));
    this.replaceChildren(board);
  }
}

customElements.define("board-diagram", BoardDiagram);
