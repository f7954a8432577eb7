/** `<chance-chart>`: the chances of winning over a match. It lies under the replay's slider. */

import { html, setChildren, svg } from "../dom.js";
import { createBadge } from "./data.js";

/** @typedef {import("./data.js").MoveReview} MoveReview */
/** @typedef {[ply: number, chance: number]} Point */

export class ChanceChart extends HTMLElement {
  /**
   * Draw the seat's line, filled and with its marks. At cards, every other seat has a line too.
   * @param {MoveReview[]} moves
   * @param {number} seat
   * @param {boolean} isShared whether both sides see the same, so that one line tells both chances
   */
  show(moves, seat, isShared) {
    const last = Math.max(moves.length, 1);
    /** @param {Point[]} line */
    const format = (line) => line.map(([ply, chance]) => `${ply / last},${1 - chance}`).join(" ");
    const own = format(listPoints(moves, seat, isShared));
    const others = isShared ? [] : [...new Set(moves.map((move) => move.seat))];
    const lines = others
      .filter((other) => other !== seat)
      .map((other) => format(listPoints(moves, other, false)))
      .map((points) => svg("polyline", { class: "other", points }));
    const picture = svg(
      "svg",
      { viewBox: "0 0 1 1", preserveAspectRatio: "none" },
      own && svg("polygon", { points: `0,1 ${own} 1,1` }),
      svg("path", { d: "M0 .5H1" }),
      ...lines,
      svg("polyline", { points: own }),
    );
    const badges = moves.map(({ mark, seat: mover, chance_after: chance }, index) => {
      if (!mark || mover !== seat) return null;
      const badge = createBadge(mark);
      badge.style.left = `${(100 * (index + 1)) / last}%`;
      badge.style.top = `${100 * (1 - chance)}%`;
      return badge;
    });
    setChildren(this, [picture, html("span", { class: "cursor" }), ...badges]);
  }

  /** @param {number} share of the match that has been played */
  setCursor(share) {
    this.style.setProperty("--share", String(share));
  }
}

/**
 * Return a seat's chance after each move that it judged, drawn out to both ends of the match.
 * @param {MoveReview[]} moves
 * @param {number} seat
 * @param {boolean} isShared
 * @returns {Point[]}
 */
function listPoints(moves, seat, isShared) {
  /** @type {Point[]} */
  const points = [];
  for (const [index, move] of moves.entries()) {
    const isOwn = move.seat === seat;
    if (!isOwn && !isShared) continue;
    /** @param {number} chance */
    const forSeat = (chance) => (isOwn ? chance : 1 - chance);
    if (!points.length) points.push([0, forSeat(move.chance)]);
    // At cards the others' moves come between, and their effect must not look like this move's.
    if (move.mark && !isShared) points.push([index, move.chance]);
    points.push([index + 1, forSeat(move.chance_after)]);
  }
  const final = points[points.length - 1];
  return final ? [...points, [moves.length, final[1]]] : [];
}

customElements.define("chance-chart", ChanceChart);
