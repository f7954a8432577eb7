/** The switch for automatic moves. The account stores it, and the page arrives with it set. */

import { csrfHeaders, find } from "../dom.js";

const PATH = "/api/me/preferences";

export class AutomaticMovesSwitch {
  #input;
  #onChange;
  #otherTabs = new BroadcastChannel("automatic-moves");
  /** Requests go one at a time, so that the last tap is the one that stays stored. */
  #requests = Promise.resolve();
  #taps = 0;

  /**
   * @param {HTMLInputElement} input
   * @param {() => void} onChange
   */
  constructor(input, onChange) {
    this.#input = input;
    this.#onChange = onChange;
    input.addEventListener("change", () => {
      this.#taps += 1;
      onChange();
      this.#enqueue(() => this.#save());
    });
    this.#otherTabs.onmessage = ({ data }) => this.#set(data);
    // It may have been changed on another device meanwhile.
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden) this.#enqueue(() => this.#load());
    });
  }

  get isOn() {
    return this.#input.checked;
  }

  /** @param {boolean} isOn */
  #set(isOn) {
    this.#input.checked = isOn;
    this.#onChange();
  }

  /** @param {() => Promise<void>} request */
  #enqueue(request) {
    this.#requests = this.#requests.then(request);
  }

  async #save() {
    const body = JSON.stringify({ automatic_moves: this.isOn });
    this.#otherTabs.postMessage(this.isOn);
    const stored = await request({ method: "POST", headers: csrfHeaders(), body, keepalive: true });
    this.#failureNotice.hidden = stored !== null;
  }

  async #load() {
    // A choice that could not be stored still holds in this page.
    if (!this.#failureNotice.hidden) return this.#save();
    const taps = this.#taps;
    const stored = await request({});
    if (stored !== null && taps === this.#taps) this.#set(stored);
  }

  get #failureNotice() {
    return find(document, "[data-not-saved]", HTMLElement);
  }
}

/**
 * @param {RequestInit} options
 * @returns {Promise<boolean | null>} the stored value, or null if the request failed
 */
async function request(options) {
  try {
    const response = await fetch(PATH, options);
    return response.ok ? (await response.json()).automatic_moves : null;
  } catch {
    return null;
  }
}
