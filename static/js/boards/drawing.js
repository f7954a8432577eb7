/** Draws a board's grid, stones and marks as SVG. One cell is 10 units wide. */

import { svg } from "../dom.js";

const CELL = 10;
/** The wood's grain, on a board 100 units wide. */
const GRAIN = [4, 9, 12, 21, 26, 28, 37, 45, 48, 55, 63, 66, 68, 77, 85, 88, 95]
  .map((x) => `M${x} .4c${2 * Math.sin(x / 9)} 35 ${2 * Math.cos(x / 7)} 60 0 99.2`)
  .join("");

export class Grid {
  /** @param {number} size */
  constructor(size) {
    this.size = size;
    this.margin = size > 9 ? 10 : 7;
    this.stoneRadius = size > 9 ? 4.6 : 3.7;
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
    const style = { class: "coordinate", "font-size": size > 9 ? 4.2 : 2 };
    const edge = (margin - this.stoneRadius) / 2;
    const labels = steps.flatMap((at, step) => [
      svg("text", { ...style, x: at, y: width - edge - 0.4 }, String.fromCharCode(97 + step)),
      svg("text", { ...style, x: edge + 0.3, y: at }, size - step),
    ]);
    const stars = size === 15 ? ["d4", "l4", "h8", "d12", "l12"] : [];
    return svg(
      "svg",
      { class: "board", viewBox: `0 0 ${width} ${width}` },
      svg("rect", { class: "edge", y: width / 90, width, height: width, rx: width / 60 }),
      svg("rect", { class: "wood", width, height: width, rx: width / 60 }),
      svg("path", { class: "grain", d: GRAIN, transform: `scale(${width / 100})` }),
      svg("path", { class: "border", d: `M${margin} ${margin}H${far}V${far}H${margin}z` }),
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
  disc(point, className, radius = this.stoneRadius) {
    const { x, y } = this.centre(point);
    return svg("circle", { class: className, "data-point": point, cx: x, cy: y, r: radius });
  }

  /** @param {{ black: string[], white: string[] }} view */
  stones({ black, white }) {
    // One path holds every shadow: each is a line of no length, with round ends.
    const shadows = [...black, ...white].map((point) => {
      const { x, y } = this.centre(point);
      return `M${x + 0.35} ${y + 0.55}h0`;
    });
    return [
      svg("path", { class: "shadows", d: shadows.join(""), "stroke-width": 2 * this.stoneRadius }),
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

  /**
   * @param {string} point
   * @param {string} className
   * @param {string} outline a path around the origin, which is moved to the point
   */
  shape(point, className, outline) {
    const { x, y } = this.centre(point);
    const transform = `translate(${x} ${y})`;
    return svg("path", { class: className, "data-point": point, d: outline, transform });
  }

  /**
   * @param {string} point
   * @param {"forbidden" | "captured"} reason
   */
  cross(point, reason) {
    return this.shape(point, `cross ${reason}`, "M-2-2l4 4m0-4-4 4");
  }

  /** @param {string} point of a stone that can be captured, which gets four corners */
  target(point) {
    return this.shape(point, "target", "M-4-2v-2h2M2-4h2v2M4 2v2H2M-2 4h-2V2");
  }

  /** @param {string[]} step an arrow leads from its first point to the stone on its second */
  trail([from = "", to = ""]) {
    const [start, end] = [this.centre(from), this.centre(to)];
    const degrees = (Math.atan2(end.y - start.y, end.x - start.x) * 180) / Math.PI;
    const arrow = this.shape(from, "trail", "M0-.6h3.2v-1.3L6 0 3.2 1.9V.6H0a.6.6 0 0 1 0-1.2z");
    arrow.setAttribute("transform", `translate(${start.x} ${start.y}) rotate(${degrees})`);
    return arrow;
  }

  /** @param {string[]} points in order along a band, which is drawn under their stones */
  pattern(points) {
    return ["pattern-edge", "pattern"].map((className) => {
      const band = this.stroke(points, className);
      band.setAttribute(
        "stroke-width",
        String(2 * this.stoneRadius + (className === "pattern" ? 1.4 : 1.9)),
      );
      return band;
    });
  }

  /** @param {string} point its row and column are drawn */
  guides(point) {
    const [{ x, y }, near, far] = [this.centre(point), this.margin, this.width - this.margin];
    return svg("path", { class: "guides", d: `M${near} ${y}H${far}M${x} ${near}V${far}` });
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

/**
 * `<board-diagram size="5" black="a1 b2" white="c1">`: an example on a rules page.
 *
 * These attributes list points too: `crosses`, `row`, `trail`, `targets` and `numbers`.
 */
class BoardDiagram extends HTMLElement {
  connectedCallback() {
    /** @param {string} name */
    const points = (name) => this.getAttribute(name)?.split(" ") ?? [];
    const grid = new Grid(Number(this.getAttribute("size")));
    const [board, black] = [grid.draw(false), points("black")];
    board.append(
      ...grid.pattern(points("row")),
      ...grid.stones({ black, white: points("white") }),
      ...points("crosses").map((point) => grid.cross(point, "forbidden")),
      ...points("targets").map((point) => grid.target(point)),
      ...(this.hasAttribute("trail") ? [grid.trail(points("trail"))] : []),
      ...grid.numbers({ placed: points("numbers"), black }),
    );
    this.setAttribute("aria-hidden", "true");
    this.replaceChildren(board);
  }
}

customElements.define("board-diagram", BoardDiagram);
