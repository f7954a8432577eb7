/** The home page's live list of tables. */

import { html, renderIfChanged } from "./dom.js";
import { GAMES } from "./games/index.js";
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

class TableList extends HTMLElement {
  connectedCallback() {
    new ReconnectingSocket({
      path: () => "/ws/lobby",
      onFrame: (frame) => {
        if (frame.type === "tables") this.#show(frame.tables, gettext("No table is open yet."));
      },
      onDisconnect: () => {
        this.#show([], gettext("Reconnecting…"));
        return true;
      },
    });
  }

  /**
   * @param {ListedTable[]} tables
   * @param {string} emptyText
   */
  #show(tables, emptyText) {
    renderIfChanged(this, [tables, emptyText], () =>
      tables.length ? tables.map(createRow) : [html("p", {}, emptyText)],
    );
  }
}

/** @param {ListedTable} table */
function createRow(table) {
  const names = table.seats.flatMap((player) =>
    player ? [withBotLabel(displayName(player), player.program)] : [],
  );
  const details = [gettext("Stake %(stake)s", { stake: table.table.stake }), ...names];
  return html(
    "a",
    { href: `/t/${table.code}` },
    html(
      "span",
      { class: "table-summary" },
      `${GAMES[table.game]?.title} ${table.code} `,
      html("bdi", {}, table.table.title),
      html("small", {}, details.join(" · ")),
    ),
    html("span", { class: "seat-avatars" }, ...table.seats.map(createAvatar)),
    createAction(table),
  );
}

/** @param {ListedTable} table */
function createAction(table) {
  if (table.closed_to_newcomers) return html("span", { class: "locked" }, gettext("Locked"));
  if (!table.seats.includes(null)) return html("span", { class: "button" }, gettext("Watch"));
  return html("span", { class: "button primary" }, gettext("Join"));
}

customElements.define("table-list", TableList);
