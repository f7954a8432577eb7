/** Announces what just happened: by sound, voice, vibration, toast, title and screen reader. */

import { find, html } from "../dom.js";
import { displayName } from "../players.js";
import { preferences } from "../preferences.js";
import { playEffect } from "../sound.js";
import { setUpSpeech, speak } from "../speech.js";
import { gettext } from "../text.js";
import { resultHeadline } from "./result.js";
import { describeDeal } from "./tournament.js";

/** @typedef {import("./types.js").State} State */

const TOAST_MS = 3000;
const FLOURISH_MS = 1200;
const WORDLESS_FLOURISH_MS = 500;

export class Announcer {
  #game;
  #title = document.title;
  #toast = find(document, ".toast", HTMLElement);
  #liveRegion = find(document, ".announcer", HTMLElement);
  #toastTimer = 0;
  /** @type {HTMLElement | null} */
  #flourish = null;

  /** @param {import("./types.js").Game} game */
  constructor(game) {
    this.#game = game;
    setUpSpeech(find(document, "[name=voice]", HTMLInputElement));
  }

  /**
   * @param {State | null} before
   * @param {State} state
   */
  announce(before, state) {
    const [earlier, match] = [before?.match, state.match];
    const isMyTurn = state.seat !== null && match?.turn === state.seat;
    document.title = isMyTurn ? `● ${gettext("Your turn")} · ${this.#title}` : this.#title;
    if (!before || !match) return;
    const words =
      earlier?.id === match.id
        ? this.#announceProgress(earlier, match, state)
        : this.#announceStart(match, state);
    if (isMyTurn && (earlier?.turn !== state.seat || earlier.id !== match.id)) {
      words.push(gettext("Your turn"));
      playEffect("turn");
      // Chrome logs an error if a page vibrates before it has been touched.
      const mayVibrate = navigator.userActivation?.hasBeenActive ?? true;
      if (preferences.effects && mayVibrate) navigator.vibrate?.(60);
    }
    if (words.length) this.#liveRegion.textContent = words.join(". ");
  }

  /** @param {string} text an empty text hides the toast */
  showToast(text) {
    this.#toast.textContent = text;
    this.#toast.hidden = !text;
    clearTimeout(this.#toastTimer);
    this.#toastTimer = setTimeout(() => this.#toast.toggleAttribute("hidden", true), TOAST_MS);
  }

  /**
   * @param {import("./types.js").Match} match
   * @param {State} state
   */
  #announceStart(match, state) {
    playEffect(this.#game.layout === "cards" ? "deal" : "stone");
    // Duplicate numbers its deals in `redeal`, and repeats none.
    if (match.redeal && !state.table.tournament?.duplicate)
      this.showToast(gettext("Nobody bid, so the cards are dealt again."));
    return [describeDeal(state) || gettext("The match begins")];
  }

  /**
   * @param {import("./types.js").Match} earlier
   * @param {import("./types.js").Match} match
   * @param {State} state
   */
  #announceProgress(earlier, match, state) {
    const words = [];
    const mover = match.players[earlier.turn ?? -1];
    if (mover && match.ply === earlier.ply + 1 && match.epoch === earlier.epoch) {
      const summary = this.#game.recount(earlier, match);
      words.push(`${displayName(mover)}: ${summary.words}`);
      playEffect(summary.effect);
      if (summary.speech) speak(summary.speech, earlier.turn ?? 0);
      this.#showFlourish(summary);
    } else if (match.epoch > earlier.epoch) {
      this.showToast(gettext("The move is taken back."));
    } else if (
      countOffers(state.seat, match) < countOffers(state.seat, earlier) &&
      match.turn !== null
    ) {
      this.showToast(gettext("Your opponent says no."));
    }
    if (match.scores && !earlier.scores) {
      words.push(resultHeadline(match, this.#game));
      playEffect((match.scores[state.seat ?? -1] ?? 0) < 0 ? "loss" : "win");
    }
    return words;
  }

  /**
   * Show a move's flourish for a moment. The style sheets choose it by the move's effect.
   * @param {import("./types.js").MoveSummary} summary
   */
  #showFlourish({ effect, flourish: text }) {
    // Only another play of cards takes the place of the one that the flourish belongs to.
    if (!text && (this.#game.layout !== "cards" || effect === "pass" || effect === "call")) return;
    const attributes = { class: "flourish", "data-effect": effect, "aria-hidden": "true" };
    const flourish = html("div", attributes, html("i"), html("i"), text && html("p", {}, text));
    this.#flourish?.remove();
    this.#flourish = flourish;
    this.#toast.before(flourish);
    setTimeout(() => flourish.remove(), text ? FLOURISH_MS : WORDLESS_FLOURISH_MS);
  }
}

/**
 * @param {number | null} seat
 * @param {import("./types.js").Match} match
 */
function countOffers(seat, { offers = [] }) {
  return offers.filter((offer) => offer.seat === seat).length;
}
