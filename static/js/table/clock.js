/**
 * `<turn-clock>`: counts down, and ticks in one's own last seconds.
 * The server alone decides when time is up.
 */

import { html } from "../dom.js";
import { playEffect } from "../sound.js";
import { formatDuration } from "../text.js";

const URGENT_SECONDS = 6;

export class TurnClock extends HTMLElement {
  #number = html("span");
  #endsAt = 0;
  #totalSeconds = 1;
  #timer = 0;
  #isRunning = false;
  #isOwn = false;

  connectedCallback() {
    this.setAttribute("role", "timer");
    this.append(this.#number);
    this.#timer = setInterval(() => this.#update(), 200);
  }

  disconnectedCallback() {
    clearInterval(this.#timer);
  }

  /**
   * @param {number} secondsLeft
   * @param {number} totalSeconds
   * @param {boolean} [isOwn] whether it is the user's time
   */
  start(secondsLeft, totalSeconds, isOwn = false) {
    this.#isOwn = isOwn;
    this.#endsAt = performance.now() + 1000 * secondsLeft;
    this.#totalSeconds = totalSeconds;
    this.#isRunning = true;
    this.#update();
  }

  stop() {
    this.#isRunning = false;
  }

  #update() {
    if (!this.#isRunning) return;
    const secondsLeft = Math.max(0, this.#endsAt - performance.now()) / 1000;
    const text = secondsLeft > 99 ? formatDuration(secondsLeft) : String(Math.ceil(secondsLeft));
    const isUrgent = secondsLeft < URGENT_SECONDS;
    if (text !== this.#number.textContent) {
      this.#number.textContent = text;
      if (this.#isOwn && isUrgent && secondsLeft > 0) playEffect("tick");
    }
    this.style.setProperty("--time-fraction", String(secondsLeft / this.#totalSeconds));
    this.toggleAttribute("data-urgent", isUrgent);
  }
}

customElements.define("turn-clock", TurnClock);
