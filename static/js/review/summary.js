/** `<review-summary>`: a review's progress, and then what it found for each seat. */

import { button, html, renderIfChanged, setChildren } from "../dom.js";
import { createAvatar, displayName } from "../players.js";
import { capitalize, gettext } from "../text.js";
import { createBadge, formatChance, listMarked, MARKS } from "./data.js";

/** @typedef {import("./data.js").Review} Review */
/** @typedef {import("../table/types.js").Match} Match */

/**
 * @typedef {object} SummaryActions
 * @property {(seat: number) => void} chooseSeat
 * @property {(index: number) => void} showMove
 */

export class ReviewSummary extends HTMLElement {
  #progress = html("progress", { "aria-label": gettext("Reviewing the moves…") });
  #waiting = html("p");

  /** @param {import("./data.js").PendingReview} review */
  showProgress(review) {
    this.#progress.setAttribute("value", String(review.progress));
    this.#waiting.textContent = describeProgress(review);
    renderIfChanged(this, "pending", () => [
      this.#waiting,
      this.#progress,
      html("small", {}, gettext("You can leave this page. The review goes on.")),
    ]);
  }

  /**
   * @param {string} message
   * @param {() => void} retry
   */
  showFailure(message, retry) {
    renderIfChanged(this, message, () => [
      html("p", { class: "notice error", role: "alert" }, message),
      button(gettext("Ask again"), retry, { class: "wide" }),
    ]);
  }

  /**
   * @param {Review} review
   * @param {number} seat whose findings to show
   * @param {Match} last the position after the last move
   * @param {import("../table/types.js").Game} game
   * @param {SummaryActions} actions
   */
  showReview(review, seat, last, game, { chooseSeat, showMove }) {
    const hadFocus = this.contains(document.activeElement);
    const rows = last.players.map((player, at) => {
      const { accuracy = 0, choices = 0, marks = {} } = review.seats[at] ?? {};
      const counts = Object.keys(MARKS).map((key) => {
        const mark = /** @type {import("./data.js").Mark} */ (key);
        return marks[mark] ? html("span", {}, createBadge(mark), marks[mark]) : null;
      });
      const name = html("span", {}, html("bdi", {}, displayName(player)), ...game.tags(last, at));
      return html(
        "button",
        { class: "seat-summary", "aria-pressed": String(at === seat), click: () => chooseSeat(at) },
        createAvatar(player),
        html("span", { class: "list-text" }, name, html("span", { class: "counts" }, ...counts)),
        html("b", {}, choices ? accuracy : "–", html("small", {}, gettext("Accuracy"))),
      );
    });
    const count = listMarked(review.moves, seat).length;
    const retry = { class: "button primary wide", href: `${this.dataset.retry}${seat}/` };
    setChildren(this, [
      ...rows,
      ...createFindings(review, seat, (last.scores?.[seat] ?? 0) < 0, showMove),
      count > 0 && html("a", retry, gettext("Try again (%(count)s)", { count })),
    ]);
    if (hadFocus) rows[seat]?.focus();
  }
}

/** @param {import("./data.js").PendingReview} review */
export function describeProgress({ progress, ahead }) {
  if (ahead) return gettext("Waiting. Reviews ahead of this one: %(count)s", { count: ahead });
  return `${gettext("Reviewing the moves…")} ${formatChance(progress)}`;
}

/** @param {import("./data.js").MoveReview} move */
function describeFall({ chance, chance_after: after }) {
  return `${gettext("Chance of winning")} ${formatChance(chance)} → ${formatChance(after)}`;
}

/**
 * Say what the cards were worth, and apart from that, which move cost the most.
 * @param {Review} review
 * @param {number} seat
 * @param {boolean} hasLost
 * @param {SummaryActions["showMove"]} showMove
 */
function createFindings({ moves, seats }, seat, hasLost, showMove) {
  const { cards_chance: cards = null, bad_cards: isBad = false } = seats[seat] ?? {};
  const chance = formatChance(cards ?? 0);
  const luck = isBad
    ? gettext("The cards were simply bad: even with best play they win %(chance)s.", { chance })
    : gettext("With best play these cards win %(chance)s.", { chance });
  const lossAt = (/** @type {number} */ index) => moves[index]?.loss ?? 0;
  const [index = -1] = listMarked(moves, seat).sort((a, b) => lossAt(b) - lossAt(a));
  const worst = moves[index];
  const flawless = hasLost ? gettext("No mistake caused this loss.") : gettext("No mistakes.");
  return [
    cards !== null && html("p", { class: isBad && "bad-cards" }, luck),
    worst?.mark
      ? html(
          "button",
          { class: "worst-move", click: () => showMove(index) },
          createBadge(worst.mark),
          html(
            "span",
            {},
            html("small", {}, gettext("The costliest move: %(number)s", { number: index + 1 })),
            capitalize(worst.reason ?? describeFall(worst)),
          ),
        )
      : html("p", {}, flawless),
  ];
}

customElements.define("review-summary", ReviewSummary);
