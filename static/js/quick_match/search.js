/** Polls the quick match queue once a second, while the page is visible. */

import { csrfHeaders } from "../dom.js";

const POLL_INTERVAL_MS = 1000;
const REQUEST_TIMEOUT_MS = 5000;

/** How long a search runs before the user is offered computer players. */
export const COMPUTER_OFFER_DELAY_MS = 8000;

/**
 * @typedef {object} Handlers
 * @property {(code: string) => void} onSeated
 * @property {(message: string) => void} onRejected
 * @property {(found: number, needed: number) => void} onProgress
 * @property {() => void} [onUnreachable]
 */

export class QuickMatchSearch {
  /**
   * Once set, computer players of this level fill the seats.
   * @type {string | null}
   */
  level = null;
  #game;
  #handlers;
  #isEnabled = false;
  /**
   * Identifies the current polling loop, so that a late reply to an earlier loop is ignored.
   * @type {object | null}
   */
  #pollToken = null;

  /**
   * @param {string} game
   * @param {Handlers} handlers
   */
  constructor(game, handlers) {
    this.#game = game;
    this.#handlers = handlers;
    // Nobody should be seated while their page is hidden. Leaving the page also fires this event.
    document.addEventListener("visibilitychange", () => this.#update());
  }

  /** @param {boolean} isEnabled */
  setEnabled(isEnabled) {
    this.#isEnabled = isEnabled;
    this.#update();
  }

  #update() {
    const shouldRun = this.#isEnabled && !document.hidden;
    if (shouldRun === (this.#pollToken !== null)) return;
    this.#pollToken = shouldRun ? {} : null;
    if (this.#pollToken) this.#poll(this.#pollToken);
    // If this is lost, the queue forgets us within seconds anyway.
    else requestQueue("DELETE", {});
  }

  /** @param {object} token */
  async #poll(token) {
    while (this.#pollToken === token) {
      const reply = await requestQueue("POST", { game: this.#game, level: this.level });
      if (this.#pollToken !== token) return;
      this.#handleReply(reply);
      await new Promise((resume) => setTimeout(resume, POLL_INTERVAL_MS));
    }
  }

  /** @param {any} reply */
  #handleReply(reply) {
    if (!reply) this.#handlers.onUnreachable?.();
    else if (reply.code) this.#handlers.onSeated(reply.code);
    else if (!reply.error) this.#handlers.onProgress(reply.found, reply.needed);
    else {
      // A penalty's wait ends by itself. Any other error needs the player to act.
      if (reply.error !== "must_wait") this.#pollToken = null;
      this.#handlers.onRejected(reply.message);
    }
  }

  /**
   * Stop searching and replace this page, so that Back from the table starts no new search.
   * @param {string} url
   */
  navigateTo(url) {
    // Another poll would restart a slow page's load.
    this.#isEnabled = false;
    this.#pollToken = null;
    location.replace(url);
  }
}

/**
 * @param {string} method
 * @param {object} body
 * @returns {Promise<object | null>} null if the server cannot be reached
 */
async function requestQueue(method, body) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), REQUEST_TIMEOUT_MS);
  try {
    const response = await fetch("/api/quick", {
      method,
      headers: csrfHeaders(),
      body: JSON.stringify(body),
      keepalive: method === "DELETE",
      signal: timeout.signal,
    });
    return response.status < 500 ? await response.json() : null;
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}
