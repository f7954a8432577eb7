/** `<result-sheet>`: who won, how the score came about, and what everyone had left. */

import { createDealCheck } from "../deals/label.js";
import { verifyDeal } from "../deals/verifier.js";
import { button, find, html, renderIfChanged } from "../dom.js";
import { createAvatar, displayName, withBotLabel } from "../players.js";
import { formatSigned, gettext } from "../text.js";
import { offerFriendship } from "./invitation.js";
import { getScoreUnit, scoreClass } from "./score.js";

/** @typedef {import("./types.js").State} State */
/** @typedef {import("./types.js").Match} Match */
/** @typedef {import("./types.js").Game} Game */

/**
 * @typedef {object} Settlement
 * @property {{ rating: number | null, rating_change: number, provisional: boolean }[]} results
 * @property {{ message: string, amount: number }[]} entries
 * @property {import("./balance.js").Balance | null} balance
 * @property {import("./balance.js").Practice | null} [practice]
 * @property {number} number
 */

const PETALS = 6;

export class ResultSheet extends HTMLElement {
  #settlementMatchId = "";

  /**
   * @param {State} state
   * @param {Match} match
   * @param {Game} game
   */
  show(state, match, game) {
    const { stake } = state.table;
    const isSealed = state.series?.sealed ?? false;
    renderIfChanged(this, [match.id, isSealed], () => {
      const { mood, headline, detail } = describeOutcome(state, match, game);
      const petals = Array.from({ length: PETALS }, () => html("i"));
      this.dataset.mood = mood;
      return [
        html(
          "header",
          {},
          html("span", { class: "result-emblem" }),
          html("div", {}, html("h2", {}, headline), detail && html("b", {}, detail)),
          html("p", {}, game.explain(match, stake)),
          mood === "won" && html("span", { class: "petals" }, ...petals),
        ),
        ...match.players.map((_, seat) => createRow(state, match, game, seat)),
        html(
          "div",
          { class: "result-links" },
          ...createLinks(match, game, isSealed),
          createFriendButton(state, match),
        ),
      ];
    });
    if (this.#settlementMatchId !== match.id && !isSealed) {
      this.#settlementMatchId = match.id;
      this.#showSettlement(state, match).catch(() => {
        this.#settlementMatchId = "";
        dispatchEvent(new Event("serverchange"));
      });
    }
  }

  /**
   * Fetch and show ratings, rewards and the balance, which the socket's frames do not carry.
   * @param {State} state
   * @param {Match} match
   */
  async #showSettlement(state, match) {
    const [response, { createBalance, describePractice }] = await Promise.all([
      fetch(`/api/matches/${match.id}/results`),
      import("./balance.js"),
    ]);
    /** @type {Settlement} */
    const settlement = await response.json();
    if (this.#settlementMatchId !== match.id) return;
    const scores = this.querySelectorAll(".result-row > .numeric");
    settlement.results.forEach(({ rating, rating_change: change, provisional }, seat) => {
      if (rating === null) return;
      const rated = `${rating}${provisional ? "?" : ""} (${formatSigned(change)})`;
      const title = provisional ? gettext("Provisional") : gettext("Rating");
      scores[seat]?.append(html("small", { title }, rated));
    });
    const links = find(this, ".result-links", HTMLElement);
    const notes = settlement.entries.map((each) => `${each.message} ${formatSigned(each.amount)}`);
    if (settlement.practice) notes.push(describePractice(settlement.practice));
    if (notes.length) links.before(html("small", { class: "rewards" }, notes.join(" · ")));
    if (settlement.balance) links.before(createBalance(settlement.balance));
    // The picture is of this moment, so it still has those who leave after the last match.
    if (settlement.number > 1 && !state.series)
      links.append(createShareButton(state, settlement.number));
  }
}

/**
 * @param {Match} match
 * @param {Game} game
 * @param {boolean} isSealed whether other tables are still playing this deal
 */
function createLinks(match, game, isSealed) {
  if (isSealed) return [html("small", {}, gettext("Replays open when the round ends."))];
  return [
    game.dealing && createDealCheck(verifyDeal(match, game.dealing)),
    // In a new tab, because leaving the page would give up the seat.
    html("a", { href: `/matches/${match.id}/`, target: "_blank" }, gettext("Replay")),
    html("a", { href: `/reviews/${match.id}/`, target: "_blank" }, gettext("Review")),
  ];
}

/**
 * @param {State} state
 * @param {Match} match
 * @param {Game} game
 * @param {number} seat
 */
function createRow(state, match, game, seat) {
  const player = /** @type {import("./types.js").Player} */ (match.players[seat]);
  const score = match.scores?.[seat] ?? 0;
  const name = html("bdi", {}, withBotLabel(displayName(player), player.program));
  return html(
    "div",
    { class: "result-row", "data-own": seat === findOwnSeat(state, match) },
    createAvatar(player),
    html("div", {}, name, ...game.tags(match, seat), game.remains?.(match, seat)),
    html(
      "span",
      { class: `numeric ${scoreClass(score)}` },
      formatScore(score, getScoreUnit(state)),
    ),
  );
}

/**
 * @param {State} state
 * @param {Match} match
 */
function createFriendButton(state, match) {
  const own = findOwnSeat(state, match);
  const others = match.players.filter((player, seat) => !player.bot && seat !== own);
  if (own < 0 || others.length === 0) return null;
  return button(gettext("Add friend"), () => offerFriendship(others), { class: "link" });
}

/**
 * @param {State} state
 * @param {number} matches
 */
function createShareButton(state, matches) {
  const share = async () => {
    try {
      await (await import("./score_picture.js")).showScorePicture(state, matches);
    } catch {
      node.textContent = gettext("No picture: try a reload");
      dispatchEvent(new Event("serverchange"));
    }
  };
  const node = button(gettext("Share the score"), share, { class: "link" });
  return node;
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
 * Return the user's seat in a finished match, or -1. They may have sat down only after it.
 * @param {State} state
 * @param {Match} match
 */
function findOwnSeat({ seat, seats, table }, match) {
  if (table.one_screen) return -1;
  const name = seats[seat ?? -1]?.name;
  return match.players.findIndex((player) => !player.bot && player.name === name);
}

/**
 * Say how a match ended, as this user sees it. `mood` chooses the sheet's picture.
 * @param {State} state
 * @param {Match} match
 * @param {Game} game
 * @returns {{ mood: "won" | "lost" | "watched" | "draw" | "void", headline: string, detail?: string }}
 */
export function describeOutcome(state, match, game) {
  const headline = resultHeadline(match, game);
  const best = Math.max(...(match.scores ?? []));
  const score = match.scores?.[findOwnSeat(state, match)];
  if (match.ending?.kind === "abandoned") return { mood: "void", headline };
  if (best <= 0) return { mood: "draw", headline };
  if (score === undefined) return { mood: state.table.one_screen ? "won" : "watched", headline };
  // In a game of teams, a winner may have scored less than their partner.
  if (score === best || (game.verdict && score > 0))
    return { mood: "won", headline: gettext("You won"), detail: game.verdict ? headline : "" };
  const comfort = score > 0 ? gettext("You came out ahead") : gettext("Not this time");
  return { mood: "lost", headline: comfort, detail: headline };
}

/**
 * Say who won, in words that suit any reader.
 * @param {Match} match
 * @param {Game} game
 */
export function resultHeadline(match, game) {
  if (match.ending?.kind === "abandoned") return gettext("The match is void");
  const best = Math.max(...(match.scores ?? []));
  const winner = best > 0 && match.players[match.scores?.indexOf(best) ?? 0];
  if (!winner) return game.dealing ? gettext("Nobody scores") : gettext("A draw");
  return game.verdict?.(match) ?? gettext("%(name)s wins", { name: displayName(winner) });
}

customElements.define("result-sheet", ResultSheet);
