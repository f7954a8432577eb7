/** Wuhu Qi at the table. */

import { colourName, colourTag, endingText, StoneTable } from "../../boards/board.js";
import { Grid } from "../../boards/drawing.js";
import { tag } from "../../dom.js";
import { preferences } from "../../preferences.js";
import { gettext } from "../../text.js";

/**
 * @typedef {object} View
 * @property {"placing" | "removing" | "moving" | "over"} stage
 * @property {string} colour
 * @property {string[]} black
 * @property {string[]} white
 * @property {[string[], string[]]} marked
 * @property {number[]} unplaced
 * @property {string[]} placed
 * @property {number} owed
 * @property {{ kind: string, points: string[] }[]} patterns
 * @property {string | null} last
 * @property {(string | null)[]} last_steps
 * @property {string[]} moves
 * @property {string | null} outcome
 */
/** @typedef {import("../../table/types.js").Match<View>} Match */

const grid = new Grid(5);

/** @type {Record<string, string>} */
const PATTERN_NAMES = {
  square: gettext("Square"),
  three: gettext("Diagonal of three"),
  four: gettext("Diagonal of four"),
  tiger: gettext("Tiger"),
  sky: gettext("Long diagonal"),
};
/** @type {Record<string, string>} */
const OUTCOME_TEXTS = {
  too_few: gettext("Fewer than three stones are left"),
  blocked: gettext("No stone can step"),
  repetition: gettext("The same position came up three times"),
  no_captures: gettext("Fifty steps without a capture"),
};

/** @param {View["patterns"][number]} pattern */
function drawPattern({ kind, points }) {
  const order = kind === "square" ? [0, 1, 3, 2, 0] : points.keys();
  return grid.stroke(
    [...order].flatMap((index) => points[index] ?? []),
    "row",
  );
}

/**
 * Draw the opponent's last step. `view.last` misses it when a capture followed.
 * @param {View} view
 */
function drawOpponentStep(view) {
  const theirs = view.last_steps[view.colour === "black" ? 1 : 0];
  return theirs && !view.owed ? [grid.stroke(theirs.split("-"), "trail")] : [];
}

/**
 * @param {View} view
 * @param {string | null} selected
 */
function marks(view, selected) {
  /** @param {string} prefix */
  const targets = (prefix) =>
    view.moves.filter((move) => move.startsWith(prefix)).map((move) => move.slice(prefix.length));
  const stepsTo = targets(`${selected}-`);
  const [black, white] = view.marked;
  return [
    ...grid.stones(view),
    ...black.map((point) => grid.disc(point, "stone ghost black")),
    ...white.map((point) => grid.disc(point, "stone ghost white")),
    ...view.patterns.map(drawPattern),
    ...view.marked.flat().map((point) => grid.cross(point)),
    ...(view.stage === "placing" ? [] : drawOpponentStep(view)),
    ...(view.last?.match(/[a-e]\d/g) ?? []).map((point) => grid.disc(point, "last", 0.8)),
    ...(preferences.numbers && view.stage === "placing" ? grid.numbers(view) : []),
    ...targets("x").map((point) => grid.disc(point, "target")),
    ...stepsTo.map((point) => grid.disc(point, "step", 1.4)),
    ...(selected && (view.colour === "black" ? view.black : view.white).includes(selected)
      ? [grid.disc(selected, "selected")]
      : []),
  ];
}

/** @param {View} view */
function status(view) {
  const colour = colourName(view.colour);
  const made = view.patterns.map(({ kind }) => PATTERN_NAMES[kind]).join(" + ");
  if (view.stage === "removing") return gettext("%(colour)s removes a stone", { colour });
  if (view.owed) {
    return gettext("%(made)s! %(colour)s captures %(count)s", { made, colour, count: view.owed });
  }
  const now =
    view.stage === "placing"
      ? gettext("Placing: %(colour)s", { colour })
      : gettext("Moving: %(colour)s", { colour });
  const maker = view.black.includes(view.patterns[0]?.points[0] ?? "") ? "black" : "white";
  const past = gettext("%(colour)s made: %(made)s", { colour: colourName(maker), made });
  return made ? `${past} · ${now}` : now;
}

/** @type {import("../../boards/board.js").StoneTableOptions} */
export const boardOptions = {
  grid,
  calls: {},
  marks,
  status,

  /** @param {View} view */
  places: (view, point) => view.moves.includes(point),

  /** @param {View} view */
  move(view, point, selected) {
    if (view.owed) return `x${point}`;
    if (view.stage === "placing") return point;
    const own = view.colour === "black" ? view.black : view.white;
    return selected && own.includes(selected) && !own.includes(point)
      ? `${selected}-${point}`
      : null;
  },
};

/** @type {import("../../table/types.js").Game} */
export const game = {
  layout: "stones",
  createBoard: (connection) => new StoneTable(connection, boardOptions),

  recount(_earlier, match) {
    const { last, owed, patterns } = /** @type {View} */ (match.view);
    const point = last?.slice(1) ?? "";
    if (last?.startsWith("x"))
      return { words: gettext("captures %(point)s", { point }), effect: "capture" };
    const flourish = owed ? PATTERN_NAMES[patterns[0]?.kind ?? ""] : undefined;
    return { words: last ?? "", effect: "stone", flourish };
  },

  /** @param {Match} match */
  tags({ view }, seat) {
    const [placed, unplaced] = [(seat ? view.white : view.black).length, view.unplaced[seat] ?? 0];
    return [
      colourTag(seat ? "white" : "black"),
      tag(gettext("%(count)s on the board", { count: placed })),
      unplaced > 0 && tag(gettext("%(count)s in hand", { count: unplaced })),
    ];
  },

  /** @param {Match} match */
  explain: (match) => endingText(match) ?? OUTCOME_TEXTS[match.view.outcome ?? ""] ?? "",
};
