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
  return grid.pattern([...order].flatMap((index) => points[index] ?? []));
}

/**
 * Draw the latest stone, the step that brought it, and the capture that followed.
 * @param {View} view
 */
function drawLastTurn({ last, last_steps: steps, placed, black, white, colour, owed, stage }) {
  const captured = last?.startsWith("x") ? last.slice(1) : null;
  // A side that owes a capture is still on turn, and so is one that has ended the match.
  const isBlacks = (colour === "black") === Boolean(owed || stage === "over");
  const step = (last?.includes("-") ? last : captured && steps[isBlacks ? 0 : 1])?.split("-");
  const point = step?.[1] ?? (stage === "placing" || !captured ? placed.slice(-1)[0] : undefined);
  const isShown = point && [...black, ...white].includes(point) && !showsNumbers(stage);
  return [
    ...(step ? [grid.trail(step)] : []),
    ...(isShown
      ? [
          grid.shape(
            point,
            `last triangle${black.includes(point) ? " on-black" : ""}`,
            "M0-1.8 1.6 1h-3.2z",
          ),
        ]
      : []),
    ...(captured && stage !== "placing" ? [grid.cross(captured, "captured")] : []),
  ];
}

/** @param {View["stage"]} stage */
function showsNumbers(stage) {
  return preferences.numbers && stage === "placing";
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
  const bands = view.patterns.map(drawPattern);
  return [
    // Every band's edge lies under every band, so that patterns which cross become one shape.
    ...[0, 1].flatMap((layer) => bands.flatMap((band) => band[layer] ?? [])),
    ...grid.stones(view),
    ...black.map((point) => grid.disc(point, "stone ghost black")),
    ...white.map((point) => grid.disc(point, "stone ghost white")),
    ...view.marked.flat().map((point) => grid.cross(point, "captured")),
    ...drawLastTurn(view),
    ...(showsNumbers(view.stage) ? grid.numbers(view) : []),
    ...targets("x").map((point) => grid.target(point)),
    ...stepsTo.map((point) => grid.disc(point, "step", 1.4)),
    ...(selected && (view.colour === "black" ? view.black : view.white).includes(selected)
      ? [grid.disc(selected, "selected")]
      : []),
  ];
}

/** @param {View} view */
function status(view) {
  const made = view.patterns.map(({ kind }) => PATTERN_NAMES[kind]).join(" + ");
  if (view.stage === "removing") return gettext("The board is full: each side removes a stone");
  if (view.owed) {
    return gettext("%(made)s! Stones to capture: %(count)s", { made, count: view.owed });
  }
  const now = view.stage === "placing" ? gettext("Placing stones") : gettext("Moving stones");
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
  spareStones: ({ black, white, marked }, seat) =>
    Math.max(0, seat ? 12 - white.length - marked[1].length : 13 - black.length - marked[0].length),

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
