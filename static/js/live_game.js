/** Draws the home page's small view of a public match. */

import { Grid } from "./boards/drawing.js";
import { createCardRow, FACE_DOWN } from "./cards/card.js";
import { html, renderIfChanged } from "./dom.js";
import { GAMES } from "./games/index.js";
import { createAvatar, displayName, withBotLabel } from "./players.js";
import { gettext } from "./text.js";

/** @typedef {import("./lobby.js").ListedTable & { turn: number | null, view: any }} LiveTable */

/** @type {Record<string, number>} */
const BOARD_SIZES = { gomoku: 15, wuhu: 5 };

/**
 * @param {HTMLElement} root
 * @param {LiveTable | null} table
 */
export function showLiveGame(root, table) {
  root.hidden = !table;
  // The link outlasts each move, so that a move cannot swallow a tap or drop the focus.
  renderIfChanged(root, table?.code, () => [table && createLink(table)]);
  const scene = root.querySelector(".live-scene");
  if (!(table && scene)) return;
  renderIfChanged(scene, table, () => [
    html("span", { class: "live-middle", "aria-hidden": "true" }, drawMiddle(table)),
    html("span", { class: "live-seats" }, ...table.seats.map((_, seat) => createSeat(table, seat))),
  ]);
}

/** @param {LiveTable} table */
function createLink({ code, game }) {
  return html(
    "a",
    { href: `/t/${code}` },
    html(
      "span",
      { class: "live-heading" },
      html("span", { class: "tag strong" }, gettext("Live")),
      html("b", { class: "list-text" }, GAMES[game]?.title),
      html("u", {}, gettext("Watch")),
    ),
    html("span", { class: "live-scene" }),
  );
}

/**
 * Draw the board, or the play to beat. A game that is neither has only its players shown.
 * @param {LiveTable} table
 */
function drawMiddle({ game, view }) {
  if (view.counts) return createCardRow(view.lead?.cards ?? Array(3).fill(FACE_DOWN), view.wild);
  const size = BOARD_SIZES[game];
  if (!size) return null;
  const grid = new Grid(size);
  const board = grid.draw(false);
  board.append(...grid.stones(view));
  return board;
}

/**
 * @param {LiveTable} table
 * @param {number} seat
 */
function createSeat({ seats, turn, view }, seat) {
  const player = seats[seat];
  if (!player) return null;
  const notes = [
    view.landlord === seat && gettext("Landlord"),
    view.counts && gettext("Cards: %(count)s", { count: view.counts[seat] }),
    !view.counts && describeColour(view, seat),
  ];
  return html(
    "span",
    { class: "live-seat", "data-on-turn": seat === turn },
    createAvatar(player),
    html(
      "span",
      { class: "list-text" },
      html("bdi", {}, withBotLabel(displayName(player), player.program)),
      html("small", {}, notes.filter(Boolean).join(" · ")),
    ),
  );
}

/**
 * @param {{ black_seat?: number | null }} view whose `black_seat` is null until colours are chosen
 * @param {number} seat
 */
function describeColour({ black_seat: blackSeat = 0 }, seat) {
  if (blackSeat === null) return "";
  return seat === blackSeat ? gettext("Black") : gettext("White");
}
