/** The live parts of the home page: how many are playing, a live game, and the list of tables. */

import { find, html, renderIfChanged } from "./dom.js";
import { GAMES } from "./games/index.js";
import { showLiveGame } from "./live_game.js";
import { createAvatar, displayName, withBotLabel } from "./players.js";
import { ReconnectingSocket } from "./socket.js";
import { gettext } from "./text.js";

/**
 * @typedef {object} ListedTable
 * @property {string} code
 * @property {string} game
 * @property {string} phase
 * @property {boolean} closed_to_newcomers
 * @property {{ stake: number, title: string }} table
 * @property {(import("./players.js").Player | null)[]} seats
 */

const presence = find(document, ".presence", HTMLElement);
const liveGame = find(document, "live-game", HTMLElement);
const tableList = find(document, "table-list", HTMLElement);
const emptyState = find(document, "#now .empty-state", HTMLElement);

/**
 * @param {ListedTable[]} tables
 * @param {string} emptyText
 */
function showTables(tables, emptyText) {
  renderIfChanged(tableList, tables, () => tables.map(createRow));
  emptyState.hidden = tables.length > 0;
  const status = find(emptyState, "span", HTMLElement);
  renderIfChanged(status, emptyText, () => [emptyText]);
}

/** @param {number} count */
function showPresence(count) {
  presence.hidden = count === 0;
  presence.textContent = gettext("%(count)s at the tables", { count });
}

/** @param {ListedTable} table */
function createRow(table) {
  const names = table.seats.flatMap((player) =>
    player ? [withBotLabel(displayName(player), player.program)] : [],
  );
  const details = [gettext("Stake %(stake)s", { stake: table.table.stake }), ...names];
  return html(
    "a",
    { class: "list-item", href: `/t/${table.code}` },
    html(
      "span",
      { class: "list-text" },
      html("b", {}, GAMES[table.game]?.title),
      ` ${table.code} `,
      html("bdi", {}, table.table.title),
      html("small", {}, details.join(" · ")),
    ),
    html("span", { class: "seat-avatars" }, ...table.seats.map((player) => createAvatar(player))),
    createAction(table),
  );
}

/** @param {ListedTable} table */
function createAction(table) {
  if (table.closed_to_newcomers) return html("span", { class: "tag" }, gettext("Locked"));
  if (!table.seats.includes(null)) return html("span", { class: "button" }, gettext("Watch"));
  return html("span", { class: "button primary" }, gettext("Join"));
}

new ReconnectingSocket({
  path: () => "/ws/lobby?live=1",
  onFrame(frame) {
    if (frame.type === "tables") {
      showTables(frame.tables, gettext("A table is free, and the tea is poured. Be the first."));
    } else if (frame.type === "live") {
      showPresence(frame.people);
      showLiveGame(liveGame, frame.table);
    }
  },
  onDisconnect() {
    showTables([], gettext("Reconnecting…"));
    showPresence(0);
    showLiveGame(liveGame, null);
    return true;
  },
});
