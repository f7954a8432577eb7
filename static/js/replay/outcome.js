/** How a replayed match ended: who won, why, and each player's score. */

import { html } from "../dom.js";
import { createAvatar, displayName } from "../players.js";
import { resultHeadline } from "../table/result.js";
import { formatSigned, gettext } from "../text.js";

/** @typedef {import("../table/types.js").Match} Match */
/** @typedef {import("../table/types.js").Game} Game */

/**
 * @param {Match} last the position after the last move
 * @param {Game} game
 */
export function describeOutcome(last, game) {
  return last.scores ? resultHeadline(last, game) : gettext("Not finished");
}

/**
 * @param {Match} last
 * @param {Game} game
 * @param {number} stake
 */
export function createScoreboard(last, game, stake) {
  const rows = last.players.map((player, seat) => {
    const points = (last.scores?.[seat] ?? 0) * stake;
    const amount = { class: `numeric ${points > 0 ? "gain" : "loss"}` };
    return html(
      "li",
      { class: "list-item" },
      createAvatar(player),
      html("bdi", { class: "list-text" }, displayName(player)),
      points !== 0 && html("span", amount, formatSigned(points)),
    );
  });
  return [
    html("h2", {}, describeOutcome(last, game)),
    last.scores && html("small", {}, game.explain(last, stake)),
    stake > 0 && html("ul", { class: "list" }, ...rows),
  ];
}
