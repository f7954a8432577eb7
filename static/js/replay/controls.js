/** `<replay-controls>`: the slider and the step and play buttons. Fires `seek`. */

import { find } from "../dom.js";
import { gettext } from "../text.js";

const AUTOPLAY_INTERVAL_MS = 1000;
const URL_UPDATE_INTERVAL_MS = 400;
const URL_UPDATE_BURST = 20;

export class ReplayControls extends HTMLElement {
  #slider = find(this, "input", HTMLInputElement);
  #counter = find(this, ".ply", HTMLElement);
  #playButton = find(this, "[data-autoplay]", HTMLButtonElement);
  #autoplayTimer = 0;
  #backlogEndsAt = 0;
  #urlTimer = 0;

  /** How many moves have been played. */
  get ply() {
    return this.#slider.valueAsNumber;
  }

  /** The URL fragment that opens the replay at this move. */
  get fragment() {
    return this.ply ? `#${this.ply}` : "";
  }

  get #lastPly() {
    return Number(this.#slider.max);
  }

  /** @param {number} moves */
  start(moves) {
    this.#slider.max = String(moves);
    this.#slider.addEventListener("input", () => this.goTo(this.ply));
    this.#playButton.addEventListener("click", () => this.#playOrPause());
    for (const button of this.querySelectorAll("[data-step]")) {
      const step = Number(button.getAttribute("data-step"));
      button.addEventListener("click", () => this.goTo(this.ply + step));
    }
    const seekToFragment = () => this.goTo(Number.parseInt(location.hash.slice(1), 10) || 0);
    addEventListener("keydown", (event) => this.#onKeyDown(event));
    addEventListener("hashchange", seekToFragment);
    seekToFragment();
  }

  /**
   * Pause, and show the position after this many moves.
   * @param {number} ply
   */
  goTo(ply) {
    this.pause();
    this.#seek(ply);
  }

  /** @param {string} query what the URL is to have before its fragment */
  setQuery(query) {
    this.dataset.query = query;
    this.#updateUrl();
  }

  pause() {
    clearInterval(this.#autoplayTimer);
    this.#autoplayTimer = 0;
    this.#playButton.setAttribute("aria-pressed", "false");
  }

  #playOrPause() {
    if (this.#autoplayTimer) {
      this.pause();
      return;
    }
    this.#playButton.setAttribute("aria-pressed", "true");
    this.#autoplayTimer = setInterval(() => this.#seek(this.ply + 1), AUTOPLAY_INTERVAL_MS);
    this.#seek(this.ply < this.#lastPly ? this.ply + 1 : 0);
  }

  /** @param {KeyboardEvent} event */
  #onKeyDown(event) {
    const within = (/** @type {string} */ selector) =>
      event.target instanceof Element && event.target.closest(selector);
    const isModified = event.altKey || event.ctrlKey || event.metaKey;
    if (event.defaultPrevented || isModified || within("dialog, select")) return;
    /** @type {Record<string, number>} */
    const plies = {
      ArrowLeft: this.ply - 1,
      ArrowRight: this.ply + 1,
      Home: 0,
      End: this.#lastPly,
    };
    const ply = plies[event.key];
    if (ply !== undefined) this.goTo(ply);
    else if (event.key === " " && !within("button")) this.#playOrPause();
    else return;
    event.preventDefault();
  }

  /** @param {number} wanted */
  #seek(wanted) {
    this.#slider.value = String(wanted);
    const [ply, last] = [this.ply, this.#lastPly];
    if (ply === last) this.pause();
    this.#counter.textContent = `${ply}/${last}`;
    this.#slider.setAttribute("aria-valuetext", gettext("Move %(ply)s of %(last)s", { ply, last }));
    this.#updateUrl();
    this.dispatchEvent(new Event("seek"));
  }

  /**
   * Put the game and the move in the URL, for a reload or Back. That also turns an upload's POST
   * into a plain link. The updates are rate-limited, because Safari throws if there are too many.
   */
  #updateUrl() {
    clearTimeout(this.#urlTimer);
    const now = performance.now();
    // A leaky bucket: one update per interval on average, and a burst at once.
    const endsAt = Math.max(this.#backlogEndsAt, now) + URL_UPDATE_INTERVAL_MS;
    if (endsAt - now > URL_UPDATE_INTERVAL_MS * URL_UPDATE_BURST) {
      this.#urlTimer = setTimeout(() => this.#updateUrl(), URL_UPDATE_INTERVAL_MS);
      return;
    }
    this.#backlogEndsAt = endsAt;
    history.replaceState(null, "", location.pathname + this.dataset.query + this.fragment);
  }
}

customElements.define("replay-controls", ReplayControls);
