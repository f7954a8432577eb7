/** Wuhu Qi at the table. */

import { colourName, colourTag, endingText, StoneTable } from "../../boards/board.js";
import { Grid } from "../../boards/drawing.js";
import { html } from "../../dom.js";
import { preferences } from "../../preferences.js";
import { gettext } from "../../words.js";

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
const PATTERNS = {
  square: gettext("Square"),
  three: gettext("Diagonal of three"),
  four: gettext("Diagonal of four"),
  tiger: gettext("Tiger"),
  sky: gettext("Long diagonal"),
};
/** @type {Record<string, string>} */
const OUTCOMES = {
  too_few: gettext("Fewer than three stones are left"),
  blocked: gettext("No stone can step"),
  repetition: gettext("The same position came up three times"),
  no_captures: gettext("Fifty steps without a capture"),
};

/** @param {View["patterns"][number]} pattern */
function outline({ kind, points }) {
  const order = kind === "square" ? [0, 1, 3, 2, 0] : points.keys();
  return grid.stroke(
    [...order].flatMap((index) => points[index] ?? []),
    "row",
  );
}

/**
 * A step that led to a capture is no longer the last move, and must still be seen.
 * @param {View} view
 */
function recentSteps(view) {
  const theirs = view.last_steps[view.colour === "black" ? 1 : 0];
  return theirs && !view.owed ? [grid.stroke(theirs.split("-"), "trail")] : [];
}

/**
 * @param {View} view
 * @param {string | null} chosen
 */
function marks(view, chosen) {
  /** @param {string} prefix */
  const targets = (prefix) =>
    view.moves.filter((move) => move.startsWith(prefix)).map((move) => move.slice(prefix.length));
  const stepsTo = targets(`${chosen}-`);
  const [black, white] = view.marked;
  return [
    ...grid.stones(view),
    ...black.map((point) => grid.disc(point, "stone ghost black")),
    ...white.map((point) => grid.disc(point, "stone ghost white")),
    ...view.patterns.map(outline),
    ...view.marked.flat().map((point) => grid.cross(point)),
    ...(view.stage === "placing" ? [] : recentSteps(view)),
    ...(view.last?.match(/[a-e]\d/g) ?? []).map((point) => grid.disc(point, "last", 0.8)),
    ...(preferences.numbers && view.stage === "placing" ? grid.numbers(view) : []),
    ...targets("x").map((point) => grid.disc(point, "target")),
    ...stepsTo.map((point) => grid.disc(point, "step", 1.4)),
    ...(chosen && (view.colour === "black" ? view.black : view.white).includes(chosen)
      ? [grid.disc(chosen, "chosen")]
      : []),
  ];
}

/** @param {View} view */
function status(view) {
  const colour = colourName(view.colour);
  const made = view.patterns.map(({ kind }) => PATTERNS[kind]).join(" + ");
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

/** @type {import("../../boards/board.js").Style} */
export const style = {
  grid,
  calls: {},
  marks,
  status,

  /** @param {View} view */
  places: (view, point) => view.moves.includes(point),

  /** @param {View} view */
  move(view, point, chosen) {
    if (view.owed) return `x${point}`;
    if (view.stage === "placing") return point;
    const own = view.colour === "black" ? view.black : view.white;
    return chosen && own.includes(chosen) && !own.includes(point) ? `${chosen}-${point}` : null;
  },
};

/** @type {import("../../table/types.js").Game} */
export const game = {
  layout: "stones",
  createBoard: (line) => new StoneTable(line, style),

  recount(_earlier, match) {
    const { last, owed, patterns } = /** @type {View} */ (match.view);
    const point = last?.slice(1) ?? "";
    if (last?.startsWith("x"))
      return { words: gettext("captures %(point)s", { point }), effect: "capture" };
    const flourish = owed ? PATTERNS[patterns[0]?.kind ?? ""] : undefined;
    return { words: last ?? "", effect: "stone", flourish };
  },

  /** @param {Match} match */
  tags({ view }, seat) {
    const [placed, unplaced] = [(seat ? view.white : view.black).length, view.unplaced[seat] ?? 0];
    return [
      colourTag(seat ? "white" : "black"),
      html("span", { class: "tag" }, gettext("%(count)s on the board", { count: placed })),
      unplaced > 0 &&
        html("span", { class: "tag" }, gettext("%(count)s in hand", { count: unplaced })),
    ];
  },

  /** @param {Match} match */
  explain: (match) => endingText(match) ?? OUTCOMES[match.view.outcome ?? ""] ?? "",
};
