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

/**
 * @param {View} view
 * @param {number} seat
 */
function seatColour({ black_seat: blackSeat }, seat) {
  return blackSeat === null ? null : blackSeat === seat ? "black" : "white";
}

/** @type {import("../../boards/board.js").StoneTableOptions} */
export const boardOptions = {
  grid,
  calls: {
    "take black": gettext("Take black"),
    "take white": gettext("Take white"),
    "place two": gettext("Place two"),
  },

  /** @param {View} view */
  marks: (view) => [
    ...grid.pattern(view.row),
    ...grid.stones(view),
    ...view.forbidden.map((point) => grid.cross(point, "forbidden")),
    grid.stroke(view.row, "row"),
    ...(view.last
      ? [
          preferences.numbers
            ? grid.disc(view.last, "last ring")
            : grid.disc(view.last, "last dot", 1.5),
        ]
      : []),
    ...(preferences.numbers ? grid.numbers(view) : []),
  ],

  /** @param {View} view */
  status(view) {
    if (view.stage === "choosing") return gettext("Swap2: time to choose. White moves next.");
    if (view.stage === "opening")
      return gettext("Swap2: a stone for %(colour)s", { colour: colourName(view.colour) });
    return "";
  },

  /** @param {View} view */
  places: (view, point) =>
    view.stage !== "choosing" && ![...view.black, ...view.white, ...view.forbidden].includes(point),

  move: (_view, point) => point,

  seatColour,

  /** @param {View} view */
  moveColour: ({ black, white }, move) =>
    black.includes(move) ? "black" : white.includes(move) ? "white" : null,
};

/** @type {import("../../table/types.js").Game} */
export const game = {
  layout: "stones",
  createBoard: (connection) => new StoneTable(connection, boardOptions),

  recount({ view: earlier }, { view }) {
    const isChoice = earlier.stage === "choosing";
    return {
      words: isChoice
        ? boardOptions.status(view) ||
          gettext("%(colour)s to move", { colour: colourName(view.colour) })
        : view.last,
      effect: isChoice ? "call" : "stone",
    };
  },

  /** @param {Match} match */
  tags({ view }, seat) {
    const colour = seatColour(view, seat);
    return [colour && colourTag(colour)];
  },

  /** @param {Match} match */
  explain: (match) =>
    endingText(match) ??
    (match.view.row.length ? gettext("Five in a row") : gettext("No point is left to play")),
};
