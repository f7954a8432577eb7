/** `<table-score>`: the running score of the evening, with the leader first. */

import { find, html, renderIfChanged } from "../dom.js";
import { createAvatar, displayName, withBotLabel } from "../players.js";
import { formatSigned, gettext } from "../text.js";

/**
 * Return the seated players, from the highest total to the lowest.
 * @param {import("./types.js").State} state
 */
export function rankPlayers({ seats }) {
  return seats.flatMap((player) => player ?? []).sort((a, b) => b.total - a.total);
}

/**
 * Return what one point of score is shown as: the stake, except in a tournament at cards, where
 * the score itself counts. Zero means that only winning does.
 * @param {import("./types.js").State} state
 */
export function getScoreUnit({ table, commitment }) {
  return table.tournament && commitment ? 1 : table.stake;
}

/**
 * Return a running score. Without a stake it must not look like points.
 * @param {number} total
 * @param {number} stake
 */
export function formatTotal(total, stake) {
  if (stake) return formatSigned(total * stake);
  if (total === 0) return gettext("All square");
  const count = Math.abs(total);
  return total > 0 ? gettext("%(count)s ahead", { count }) : gettext("%(count)s behind", { count });
}

/**
 * Return the class that colours a score.
 * @param {number} score
 */
export function scoreClass(score) {
  return ["loss", "", "gain"][Math.sign(score) + 1] ?? "";
}

export class TableScore extends HTMLElement {
  /** @param {import("./types.js").State} state */
  show(state) {
    const rows = rankPlayers(state).map((player) => ({
      player,
      name: withBotLabel(displayName(player), player.program),
    }));
    const inputs = rows.map(({ player, name }) => [name, player.avatar, player.total]);
    renderIfChanged(find(this, "ol", HTMLElement), inputs, () =>
      rows.map(({ player, name }) =>
        html(
          "li",
          { class: "list-item" },
          createAvatar(player),
          html("bdi", { class: "list-text" }, name),
          html(
            "span",
            { class: `numeric ${scoreClass(player.total)}` },
            formatTotal(player.total, getScoreUnit(state)),
          ),
        ),
      ),
    );
  }
}

customElements.define("table-score", TableScore);
