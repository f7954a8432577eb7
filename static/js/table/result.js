/** `<result-sheet>`: who won, why that much, and what everyone had left. */

import { html, redraw } from "../dom.js";
import { avatarOf, nameOf } from "../people.js";
import { gettext, signed } from "../words.js";

export class ResultSheet extends HTMLElement {
  /**
   * @param {import("./types.js").State} state
   * @param {import("./types.js").Match} match
   * @param {import("./types.js").Game} game
   */
  show(state, match, game) {
    const { stake } = state.table;
    redraw(this, match.id, () => [
      html("h2", {}, verdictOf(match, game)),
      html("p", {}, game.explain(match, stake)),
      ...match.players.map((player, seat) => {
        const points = (match.scores?.[seat] ?? 0) * (stake || 1);
        return html(
          "div",
          { class: "outcome" },
          avatarOf(player),
          html(
            "div",
            {},
            html("bdi", {}, nameOf(player)),
            ...game.tags(match, seat),
            game.remains?.(match, seat),
          ),
          html("span", { class: `figure ${points < 0 ? "loss" : "gain"}` }, signed(points)),
        );
      }),
    ]);
  }
}

/**
 * @param {import("./types.js").Match} match
 * @param {import("./types.js").Game} game
 */
export function verdictOf(match, game) {
  if (match.ending?.kind === "abandoned") return gettext("The match is void");
  const best = Math.max(...(match.scores ?? []));
  const winner = best > 0 && match.players[match.scores?.indexOf(best) ?? 0];
  if (!winner) return gettext("A draw");
  return game.verdict?.(match) ?? gettext("%(name)s wins", { name: nameOf(winner) });
}

customElements.define("result-sheet", ResultSheet);
