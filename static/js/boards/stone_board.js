/**
 * `<stone-board>`: a board that reports the point picked by mouse, touch or keyboard.
 *
 * It fires `aim` after a tap, which may have changed `touchedPoint`.
 */

import { html, svg } from "../dom.js";
import { gettext } from "../text.js";

const MIN_TOUCH_CELL_PX = 34;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class StoneBoard extends HTMLElement {
  #grid;
  #board;
  #marks = svg("g");
  #cursor = svg("g");
  #liveRegion = html("span", { class: "visually-hidden", "aria-live": "polite" });
  /** @type {string | null} */
  #aimedPoint = null;
  #onPick;
  /** The point of each stone that was drawn last time. @type {Set<string | null> | null} */
  #stones = null;
  /** @type {(point: string) => string | null} */
  #previewColour = () => null;

  /**
   * @param {import("./drawing.js").Grid} grid
   * @param {(point: string) => void} onPick
   */
  constructor(grid, onPick) {
    super();
    this.#grid = grid;
    this.#onPick = onPick;
    this.#board = grid.draw(true);
    this.#board.append(this.#marks, this.#cursor);
    this.append(this.#board, this.#liveRegion);
    this.tabIndex = 0;
    this.setAttribute("role", "application");
    this.setAttribute("aria-label", gettext("The board. Arrow keys aim, and Enter plays."));
    let byTouch = false;
    this.addEventListener("pointerdown", (event) => {
      byTouch = event.pointerType === "touch";
    });
    this.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "touch") this.#aimAt(this.#pointAt(event));
    });
    this.addEventListener("pointerleave", (event) => {
      if (event.pointerType !== "touch") this.#aimAt(null);
    });
    this.addEventListener("click", (event) => {
      const point = this.#pointAt(event);
      // A finger covers several points of a small board, so its first tap only aims.
      const onlyAims = byTouch && this.#cellPx() < MIN_TOUCH_CELL_PX && point !== this.#aimedPoint;
      this.toggleAttribute("data-repeatable", onlyAims);
      this.#aimAt(onlyAims ? point : null);
      if (point && !onlyAims) onPick(point);
      this.dispatchEvent(new Event("aim"));
    });
    this.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      const middle = grid.nearestPoint(grid.width / 2, grid.width / 2);
      if (arrow)
        this.#aimAt(this.#aimedPoint ? grid.neighbour(this.#aimedPoint, ...arrow) : middle);
      else if (this.#aimedPoint && ["Enter", " "].includes(event.key)) onPick(this.#aimedPoint);
      else return;
      event.preventDefault();
    });
  }

  /** The point that a finger has aimed at, and that a second tap would pick. */
  get touchedPoint() {
    return this.hasAttribute("data-repeatable") ? this.#aimedPoint : null;
  }

  /** @param {string} point */
  pick(point) {
    this.dropAim();
    this.#onPick(point);
  }

  dropAim() {
    this.removeAttribute("data-repeatable");
    this.#aimAt(null);
  }

  /**
   * @param {Element[]} marks
   * @param {(point: string) => string | null} previewColour the colour of the stone that picking a point would place
   */
  show(marks, previewColour) {
    const stones = marks.filter((mark) => mark.matches(".stone:not(.ghost)"));
    const added = stones.filter((stone) => !this.#stones?.has(stone.getAttribute("data-point")));
    if (this.#stones && added.length === 1) added[0]?.classList.add("dropped");
    this.#stones = new Set(stones.map((stone) => stone.getAttribute("data-point")));
    this.#marks.replaceChildren(...marks);
    this.#previewColour = previewColour;
    this.#aimAt(this.#aimedPoint);
  }

  /** @param {string | null} point */
  #aimAt(point) {
    this.#aimedPoint = point;
    this.#liveRegion.textContent = point && `${point}, ${this.#describe(point)}`;
    this.#cursor.replaceChildren();
    if (!point) return;
    const colour = this.#previewColour(point);
    if (colour) this.#cursor.append(this.#grid.disc(point, `stone ghost ${colour}`));
    // A finger hides the point, so lines lead to its coordinates.
    if (colour && this.touchedPoint) this.#cursor.prepend(this.#grid.guides(point));
    this.#cursor.append(this.#grid.disc(point, colour ? "aim ready" : "aim"));
  }

  /** @param {string} point */
  #describe(point) {
    /** @param {string} kind */
    const has = (kind) => this.#marks.querySelector(`${kind}[data-point=${point}]`);
    const stone = has(".black") ? gettext("Black") : has(".white") && gettext("White");
    const notes = [
      has(".forbidden") && gettext("forbidden"),
      has(".captured") && gettext("captured"),
      has(".last") && gettext("last move"),
      has(".target") && gettext("can be captured"),
      has(".selected") && gettext("picked up"),
    ];
    return [stone || gettext("empty"), ...notes.filter(Boolean)].join(", ");
  }

  #sidePx() {
    return Math.min(this.clientWidth, this.clientHeight);
  }

  #cellPx() {
    return this.#sidePx() / (this.#grid.size + 1);
  }

  /** @param {MouseEvent} event */
  #pointAt(event) {
    const box = this.getBoundingClientRect();
    const [x = 0, y = 0] = [
      event.clientX - box.left - box.width / 2,
      event.clientY - box.top - box.height / 2,
    ].map((fromMiddle) => fromMiddle / this.#sidePx() + 0.5);
    const { width } = this.#grid;
    return Math.min(x, y) < 0 || Math.max(x, y) > 1
      ? null
      : this.#grid.nearestPoint(x * width, y * width);
  }
}

customElements.define("stone-board", StoneBoard);
