/** `<result-sheet>`: who won, how the score came about, and what everyone had left. */

import { html, renderIfChanged } from "../dom.js";
import { createAvatar, displayName, withBotLabel } from "../players.js";
import { formatSigned, gettext } from "../text.js";

/**
 * @typedef {object} Settlement
 * @property {{ rating: number | null, rating_change: number, provisional: boolean }[]} results
 * @property {{ message: string, amount: number }[]} entries
 */

/** @type {Record<string, [string, string]>} */
const DEAL_CHECK_LABELS = {
  passed: ["passed", gettext("✓ Deal checked")],
  secret: ["failed", gettext("Deal check FAILED: wrong secret")],
  nonce: ["failed", gettext("Deal check FAILED: wrong number")],
  cards: ["failed", gettext("Deal check FAILED: wrong cards")],
  garbled: ["failed", gettext("Deal check FAILED: broken proof")],
  missed: ["unchecked", gettext("Deal not checked: you came late")],
  replaced: ["unchecked", gettext("Deal not checked: another device?")],
  absent: ["unchecked", gettext("Deal not checked by this browser")],
  offline: ["unchecked", gettext("Deal not checked: try a reload")],
};

/** @param {Promise<string>} pendingResult */
function createDealCheck(pendingResult) {
  const link = html("a", { href: "/deals/", target: "_blank" }, gettext("Checking the deal…"));
  pendingResult.then((result) => {
    [link.dataset.deal, link.textContent = ""] = DEAL_CHECK_LABELS[result] ?? [];
  });
  return html("span", { role: "status" }, link);
}

export class ResultSheet extends HTMLElement {
  #settlementMatchId = "";

  /**
   * @param {import("./types.js").State} state
   * @param {import("./types.js").Match} match
   * @param {import("./types.js").Game} game
   * @param {import("../deals/verifier.js").DealVerifier} verifier
   */
  show(state, match, game, verifier) {
    const { stake } = state.table;
    renderIfChanged(this, match.id, () => [
      html("h2", {}, resultHeadline(match, game)),
      html("p", {}, game.explain(match, stake)),
      ...match.players.map((player, seat) => {
        const score = match.scores?.[seat] ?? 0;
        const colour = score < 0 ? "loss" : "gain";
        const name = html("bdi", {}, withBotLabel(displayName(player), player.program));
        return html(
          "div",
          { class: "result-row" },
          createAvatar(player),
          html("div", {}, name, ...game.tags(match, seat), game.remains?.(match, seat)),
          html("span", { class: `numeric ${colour}` }, formatScore(score, stake)),
        );
      }),
      html(
        "div",
        { class: "result-links" },
        game.dealing && createDealCheck(verifier.verify(match, game.dealing)),
        // In a new tab, because leaving the page would give up the seat.
        html("a", { href: `/matches/${match.id}/`, target: "_blank" }, gettext("Replay")),
      ),
    ]);
    if (this.#settlementMatchId !== match.id) {
      this.#settlementMatchId = match.id;
      this.#showSettlement(match).catch(() => {
        this.#settlementMatchId = "";
      });
    }
  }

  /**
   * Fetch and show rating changes and rewards, which the socket's frames do not carry.
   * @param {import("./types.js").Match} match
   */
  async #showSettlement(match) {
    /** @type {Settlement} */
    const settlement = await (await fetch(`/api/matches/${match.id}/results`)).json();
    if (this.#settlementMatchId !== match.id) return;
    const scores = this.querySelectorAll(".result-row > .numeric");
    settlement.results.forEach(({ rating, rating_change: change, provisional }, seat) => {
      if (rating === null) return;
      const rated = `${rating}${provisional ? "?" : ""} (${formatSigned(change)})`;
      const title = provisional ? gettext("Provisional") : gettext("Rating");
      scores[seat]?.append(html("small", { title }, rated));
    });
    const notes = settlement.entries.map((each) => `${each.message} ${formatSigned(each.amount)}`);
    if (notes.length) this.append(html("small", { class: "rewards" }, notes.join(" · ")));
  }
}

/**
 * Return the points won or lost. Without a stake there are none, so return a word instead.
 * @param {number} score
 * @param {number} stake
 */
function formatScore(score, stake) {
  if (stake) return formatSigned(score * stake);
  if (score === 0) return "";
  return score > 0 ? gettext("Won") : gettext("Lost");
}

/**
 * @param {import("./types.js").Match} match
 * @param {import("./types.js").Game} game
 */
export function resultHeadline(match, game) {
  if (match.ending?.kind === "abandoned") return gettext("The match is void");
  const best = Math.max(...(match.scores ?? []));
  const winner = best > 0 && match.players[match.scores?.indexOf(best) ?? 0];
  if (!winner) return gettext("A draw");
  return game.verdict?.(match) ?? gettext("%(name)s wins", { name: displayName(winner) });
}

customElements.define("result-sheet", ResultSheet);
