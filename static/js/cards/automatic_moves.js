/**
 * Plays a forced pass or a last card after a short delay, for a person who wants that.
 *
 * Any move tells the server that its player is still there. So a page that is hidden, or that has
 * let a whole turn go by untouched, plays nothing: the computer must take over for someone absent.
 */

import { AutomaticMovesSwitch } from "./automatic_moves_switch.js";

/** @typedef {import("./board.js").Match} Match */
/** @typedef {import("./board.js").CardBoardOptions} Options */

/** A pass varies as widely as a person's choice to pass does, so its timing gives little away. */
const PASS_DELAY_MS = { least: 1000, spread: 2200 };
const LAST_CARD_DELAY_MS = { least: 1000, spread: 500 };

/**
 * Return the move of a turn that offers no real choice, or else null.
 * @param {import("./board.js").View} view
 * @param {Options} options
 */
function findForcedMove(view, options) {
  if (!view.can_play) return view.lead && view.calls.join() === "pass" ? "pass" : null;
  const [card, ...others] = view.hand;
  if (!card || others.length || card[0] === view.wild) return null;
  return options.mayKeepLastCard?.(view) ? null : card;
}

export class AutomaticMoves {
  /** @type {{ move: string, delayMs: number } | null} */
  scheduled = null;
  #options;
  #play;
  #onChange;
  /** @type {AutomaticMovesSwitch | null} */
  #switch = null;
  /** @type {Match | null} */
  #match = null;
  #timer = 0;
  #hasPlayed = false;
  #isTurnAttended = true;
  #isAway = false;

  /**
   * @param {Options} options
   * @param {(move: string) => void} play
   * @param {() => void} onChange called when `scheduled` changes
   */
  constructor(options, play, onChange) {
    this.#options = options;
    this.#play = play;
    this.#onChange = onChange;
    // A replay has no switch.
    const input = document.querySelector("[name=automatic_moves]");
    if (!(input instanceof HTMLInputElement)) return;
    this.#switch = new AutomaticMovesSwitch(input, () => this.#update());
    for (const type of ["pointerdown", "click", "keydown", "visibilitychange"]) {
      document.addEventListener(type, () => this.#noticePerson(), true);
    }
  }

  /** @param {Match | null} match the user's new turn, or null when their turn has ended */
  setTurn(match) {
    this.#cancel();
    if (this.#match && !this.#isTurnAttended) this.#isAway = true;
    this.#match = match;
    this.#hasPlayed = false;
    this.#isTurnAttended = false;
    this.#update();
  }

  #noticePerson() {
    if (!document.hidden) {
      this.#isTurnAttended = true;
      this.#isAway = false;
    }
    this.#update();
  }

  #update() {
    const isWanted = this.#switch?.isOn && !document.hidden && !this.#isAway && !this.#hasPlayed;
    const move = isWanted && this.#match ? findForcedMove(this.#match.view, this.#options) : null;
    if (move === (this.scheduled?.move ?? null)) return;
    if (move) this.#schedule(move);
    else this.#cancel();
    this.#onChange();
  }

  /** @param {string} move */
  #schedule(move) {
    const { least, spread } = move === "pass" ? PASS_DELAY_MS : LAST_CARD_DELAY_MS;
    // Squaring makes most delays short, and a few long.
    const delayMs = least + spread * Math.random() ** 2;
    this.scheduled = { move, delayMs };
    this.#isTurnAttended = true;
    this.#timer = setTimeout(() => {
      this.#hasPlayed = true;
      this.#play(move);
      this.#update();
    }, delayMs);
  }

  #cancel() {
    clearTimeout(this.#timer);
    this.scheduled = null;
  }
}
