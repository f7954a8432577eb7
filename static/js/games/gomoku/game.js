/** Gomoku at the table. */

import { colourName, colourTag, endingText, StoneTable } from "../../boards/board.js";
import { Grid } from "../../boards/drawing.js";
import { preferences } from "../../preferences.js";
import { gettext } from "../../text.js";

/**
 * @typedef {object} View
 * @property {"opening" | "choosing" | "playing" | "over"} stage
 * @property {string[]} black
 * @property {string[]} white
 * @property {string} colour
 * @property {number | null} black_seat
 * @property {string[]} placed
 * @property {string | null} last
 * @property {string[]} row
 * @property {string[]} forbidden
 */
/** @typedef {import("../../table/types.js").Match<View>} Match */

const grid = new Grid(15);

/** @type {import("../../boards/board.js").StoneTableOptions} */
const boardOptions = {
  grid,
  calls: {
    "take black": gettext("Take black"),
    "take white": gettext("Take white"),
    "place two": gettext("Place two"),
  },

  /** @param {View} view */
  marks: (view) => [
    ...grid.stones(view),
    ...view.forbidden.map((point) => grid.cross(point)),
    grid.stroke(view.row, "row"),
    ...(view.last
      ? [preferences.numbers ? grid.disc(view.last, "latest") : grid.disc(view.last, "last", 1.3)]
      : []),
    ...(preferences.numbers ? grid.numbers(view) : []),
  ],

  /** @param {View} view */
  status(view) {
    const colour = colourName(view.colour);
    if (view.stage === "choosing") return gettext("Swap2: time to choose. White moves next.");
    if (view.stage === "opening") return gettext("Swap2: a stone for %(colour)s", { colour });
    return gettext("%(colour)s to move", { colour });
  },

  /** @param {View} view */
  places: (view, point) =>
    view.stage !== "choosing" && ![...view.black, ...view.white, ...view.forbidden].includes(point),

  move: (_view, point) => point,
};

/** @type {import("../../table/types.js").Game} */
export const game = {
  layout: "stones",
  createBoard: (connection) => new StoneTable(connection, boardOptions),

  recount({ view: earlier }, { view }) {
    const isChoice = earlier.stage === "choosing";
    return {
      words: isChoice ? boardOptions.status(view) : view.last,
      effect: isChoice ? "call" : "stone",
    };
  },

  /** @param {Match} match */
  tags: ({ view }, seat) =>
    view.black_seat === null ? [] : [colourTag(view.black_seat === seat ? "black" : "white")],

  /** @param {Match} match */
  explain: (match) =>
    endingText(match) ??
    (match.view.row.length ? gettext("Five in a row") : gettext("No point is left to play")),
};
