/** The controls between matches at a quick table. Searches for players once the user is ready. */

import { button, find, html, renderIfChanged } from "../dom.js";
import { createLevelSelect } from "../players.js";
import { capitalize, gettext } from "../text.js";
import { COMPUTER_OFFER_DELAY_MS, QuickMatchSearch } from "./search.js";

/** @typedef {import("../table/types.js").State} State */

const GAME = find(document, "table-page", HTMLElement).dataset.game ?? "";
const WAITING_PAGE = `/quick/${GAME}/`;
const WAS_SENT_BY_QUEUE = location.hash === "#start";

export class QuickMatchControls {
  #controls;
  #connection;
  #state;
  #search;
  #levelSelect = createLevelSelect();
  /** Stays true while the page is hidden or disconnected, and after the seat is lost. */
  #wantsToPlay = WAS_SENT_BY_QUEUE;
  #hasBeenSeated = false;
  /** Why the queue rejected this player, if it did. */
  #error = "";
  #offerTimer = 0;
  #offersComputers = false;

  /**
   * @param {Element} controls
   * @param {import("../table/connection.js").TableConnection} connection
   * @param {State} state
   */
  constructor(controls, connection, state) {
    this.#controls = controls;
    this.#connection = connection;
    this.#state = state;
    this.#search = new QuickMatchSearch(GAME, {
      onSeated: (code) => {
        if (!location.pathname.endsWith(code)) this.#search.navigateTo(`/t/${code}#start`);
      },
      onProgress: () => this.#showError(""),
      onRejected: (message) => this.#showError(capitalize(message)),
    });
    document.addEventListener("visibilitychange", () => this.#syncReady());
  }

  /**
   * @param {State} state
   * @returns {boolean} whether it drew the controls, in place of a table's usual ones
   */
  show(state) {
    const hasStarted = state.phase === "playing" || state.match?.id !== this.#state.match?.id;
    this.#state = state;
    if (this.#me) this.#hasBeenSeated = true;
    if (this.#me && hasStarted) this.#wantsToPlay = false;
    if (this.#me?.ready && state.phase !== "playing") this.#wantsToPlay = true;
    this.#updateSearch();
    this.#syncReady();
    return this.#render();
  }

  get #me() {
    return this.#state.seats[this.#state.seat ?? -1];
  }

  get #isSearching() {
    return Boolean(this.#me?.ready) && this.#state.seats.includes(null);
  }

  #updateSearch() {
    this.#search.setEnabled(this.#isSearching);
    if (this.#isSearching) {
      this.#offerTimer ||= setTimeout(() => {
        this.#offersComputers = true;
        this.#render();
      }, COMPUTER_OFFER_DELAY_MS);
      return;
    }
    clearTimeout(this.#offerTimer);
    this.#offerTimer = 0;
    this.#offersComputers = false;
    this.#search.level = null;
  }

  /** Keep the user ready only while the page is visible, so that no match starts unseen. */
  #syncReady() {
    if (this.#connection.hasWithdrawn) this.#wantsToPlay = false;
    if (!this.#wantsToPlay) return;
    if (!this.#me) {
      this.#wantsToPlay = false;
      this.#search.navigateTo(WAITING_PAGE);
    } else if (!document.hidden && !this.#me.ready) this.#connection.ready(true);
    else if (document.hidden && this.#me.ready)
      this.#connection.send({ type: "ready", ready: false });
  }

  /** @param {string} error */
  #showError(error) {
    this.#error = error;
    this.#render();
  }

  #render() {
    if (this.#isSearching) {
      const inputs = ["searching", this.#error, this.#offersComputers];
      renderIfChanged(this.#controls, inputs, () => this.#createSearchControls());
      return true;
    }
    if (this.#me || !this.#hasBeenSeated) return false;
    renderIfChanged(this.#controls, "unseated", () => [
      html("span", { role: "status" }, gettext("You no longer have a seat here.")),
      html("a", { class: "button primary", href: WAITING_PAGE }, gettext("Quick match")),
    ]);
    return true;
  }

  #createSearchControls() {
    const fillWithComputers = () => {
      this.#search.level = this.#levelSelect.value;
    };
    const status = this.#error || gettext("Looking for players…");
    const offers = this.#offersComputers && !this.#error;
    return [
      html("span", { class: "searching", role: "status" }, status),
      offers && this.#levelSelect,
      offers && button(gettext("Start with the computer"), fillWithComputers, { class: "primary" }),
    ];
  }
}
