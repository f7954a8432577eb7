/** `<turn-clock>`: counts down. The server alone decides when time is up. */

import { html } from "../dom.js";
import { formatDuration } from "../text.js";

const URGENT_SECONDS = 6;

export class TurnClock extends HTMLElement {
  #number = html("span");
  #endsAt = 0;
  #totalSeconds = 1;
  #timer = 0;
  #isRunning = false;

  connectedCallback() {
    this.setAttribute("role", "timer");
    this.append(this.#number);
    this.#timer = setInterval(() => this.#tick(), 200);
  }

  disconnectedCallback() {
    clearInterval(this.#timer);
  }

  /**
   * @param {number} secondsLeft
   * @param {number} totalSeconds
   */
  start(secondsLeft, totalSeconds) {
    this.#endsAt = performance.now() + 1000 * secondsLeft;
    this.#totalSeconds = totalSeconds;
    this.#isRunning = true;
    this.#tick();
  }

  stop() {
    this.#isRunning = false;
  }

  #tick() {
    if (!this.#isRunning) return;
    const secondsLeft = Math.max(0, this.#endsAt - performance.now()) / 1000;
    this.#number.textContent =
      secondsLeft > 99 ? formatDuration(secondsLeft) : String(Math.ceil(secondsLeft));
    this.style.setProperty("--time-fraction", String(secondsLeft / this.#totalSeconds));
    this.toggleAttribute("data-urgent", secondsLeft < URGENT_SECONDS);
  }
}

customElements.define("turn-clock", TurnClock);
