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
    const factors = game.factors(match);
    if (stake) factors.push(gettext("stake %(stake)s", { stake }));
    redraw(this, match.id, () => [
      html("h2", {}, game.verdict(match)),
      html("p", {}, factors.join(" × ")),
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
            game.remains(match, seat),
          ),
          html("span", { class: `figure ${points < 0 ? "loss" : "gain"}` }, signed(points)),
        );
      }),
    ]);
  }
}

customElements.define("result-sheet", ResultSheet);
