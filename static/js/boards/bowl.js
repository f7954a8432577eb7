/** Draws a player's wooden bowl of stones, from above. */

import { svg } from "../dom.js";

const FULL_BOWL = 21;
/** Stones laid out by this angle fill a circle evenly, with no visible rows. */
const GOLDEN_ANGLE = 2.39996;

/**
 * @param {string | null} colour null leaves it empty
 * @param {number} [count]
 */
export function createBowl(colour, count = FULL_BOWL) {
  const stones = Array.from({ length: colour ? count : 0 }, (_, index) => {
    const [distance, angle] = [
      18 * Math.sqrt((index + 0.3) / Math.max(count, 12)),
      index * GOLDEN_ANGLE,
    ];
    const [cx, cy] = [distance * Math.cos(angle), distance * Math.sin(angle)];
    return svg("circle", { class: `spare-stone ${colour}`, cx, cy, r: 5.6 });
  });
  return svg(
    "svg",
    { class: "bowl", viewBox: "-34 -34 68 68", "aria-hidden": "true" },
    svg("circle", { r: 31, cx: 1.5, cy: 3, fill: "#0005" }),
    svg("circle", { r: 31, fill: "#7d4a26", stroke: "#3a2210" }),
    svg("circle", { r: 27.5, cx: -0.6, cy: -0.8, fill: "#a96f3c" }),
    svg("circle", { r: 24, fill: "#54321a", stroke: "#dcab6e", "stroke-width": 1.2 }),
    svg("circle", { r: 20, cx: 1.5, cy: 2, fill: "#6d4322" }),
    // Heaped in three layers.
    ...[2, 1, 0].flatMap((layer) => stones.filter((_, index) => index % 3 === layer)),
  );
}
