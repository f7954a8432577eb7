/** The table page: passes each frame from the socket to the component that shows it. */

import { find } from "../dom.js";
import { GAMES } from "../games/index.js";
import { onPreferenceChange, preferences } from "../preferences.js";
import { startMusic } from "../sound.js";
import { capitalize, gettext } from "../text.js";
import { Announcer } from "./announcer.js";
import { TableChat } from "./chat.js";
import { TableConnection } from "./connection.js";
import { TableControls } from "./controls.js";
import { confirmAction, getDialog, setUpDialogs, setUpTopBar, TableSettings } from "./dialogs.js";
import { MatchHistory } from "./history.js";
import { offerFriendship, WaitingRoom } from "./invitation.js";
import { isMuted, setUpModeration } from "./moderation.js";
import { ResultSheet } from "./result.js";
import { TableScore } from "./score.js";
import { TableSeats } from "./seats.js";

/** @typedef {import("./types.js").State} State */

const RESULT_DELAY_MS = 1400;
const RATING_RETRY_MS = 3000;

// Best first. None of them makes a move, as the next key press was meant for something else.
const FOCUS_TARGETS = [
  "table-controls .primary",
  "card-hand [tabindex='0']",
  "stone-board",
  "table-controls button",
];

let isUsingKeyboard = false;
addEventListener("keydown", () => {
  isUsingKeyboard = true;
});
addEventListener("pointerdown", () => {
  isUsingKeyboard = false;
});

/** Give a keyboard user the focus back after the focused button has been removed. */
function restoreFocus() {
  const active = document.activeElement;
  const isLost = !active || active === document.body || !isVisible(active);
  if (!isUsingKeyboard || !(isLost || active.matches("stone-board"))) return;
  const best = FOCUS_TARGETS.flatMap((selector) => [...document.querySelectorAll(selector)]).find(
    isVisible,
  );
  if (best instanceof HTMLElement) best.focus();
}

/** @param {Element} element */
function isVisible(element) {
  return element.getClientRects().length > 0;
}

/** `<rating-status>`: says whether the current or next match is rated. */
class RatingStatus extends HTMLElement {
  /** What the current text was fetched for. */
  #inputs = "";

  /** @param {State} state */
  show(state) {
    const seats = state.seats.map((seat) => seat && [seat.name, seat.guest, seat.bot]);
    const inputs = JSON.stringify([state.phase, state.match?.id, seats]);
    if (inputs === this.#inputs || state.phase === "closed") return;
    this.#inputs = inputs;
    this.#load(inputs);
  }

  /** @param {string} inputs */
  async #load(inputs) {
    if (inputs !== this.#inputs) return;
    try {
      const response = await fetch(`/api/tables/${this.dataset.code}/rating`);
      if (response.status >= 500) throw new Error(response.statusText);
      const message = response.ok ? (await response.json()).message : "";
      if (inputs === this.#inputs) this.textContent = message;
    } catch {
      // The old text may be about other players, so show none.
      if (inputs === this.#inputs) this.textContent = "";
      setTimeout(() => this.#load(inputs), RATING_RETRY_MS);
    }
  }
}

customElements.define("rating-status", RatingStatus);

class TablePage {
  #root;
  #game;
  #connection;
  #board;
  #history;
  #announcer;
  #playArea = find(document, ".play-area", HTMLElement);
  #seats = find(document, "table-seats", TableSeats);
  #controls = find(document, "table-controls", TableControls);
  #result = find(document, "result-sheet", ResultSheet);
  #waitingRoom = find(document, "waiting-room", WaitingRoom);
  #score = find(document, "table-score", TableScore);
  #chat = find(document, "table-chat", TableChat);
  #settings = find(document, "table-settings", TableSettings);
  #rating = find(document, "rating-status", RatingStatus);
  #banner = find(document, ".banner", HTMLElement);
  /** The last move of a match stays visible for a moment before the result covers it. */
  #isResultDelayed = false;
  /** @type {State | null} */
  #state = null;

  /**
   * @param {HTMLElement} root
   * @param {import("./types.js").Game} game
   */
  constructor(root, game) {
    this.#root = root;
    this.#game = game;
    const { code = "", name = "" } = root.dataset;
    this.#announcer = new Announcer(game);
    this.#connection = new TableConnection(code, this);
    this.#board = game.createBoard(this.#connection);
    this.#board.element.hidden = true;
    this.#playArea.append(this.#board.element);
    this.#history = new MatchHistory(this.#connection, this.#board, this.#playArea);
    this.#chat.start(
      this.#connection,
      name,
      setUpModeration(code, (text) => this.#announcer.showToast(text)),
    );
    this.#settings.start(this.#connection);
    this.#waitingRoom.start(this.#connection);
    setUpDialogs();
    setUpTopBar(this.#connection, () => this.#state);
    onPreferenceChange(() => this.#render());
    startMusic();
  }

  /** @param {import("./types.js").Frame} frame */
  onFrame(frame) {
    if (frame.type === "state") this.#onState(frame);
    else if (frame.type === "chat") {
      this.#chat.add(frame);
      if (!frame.earlier && !isMuted(frame.name)) this.#seats.showBubble(frame);
    } else if (frame.type === "announcement") this.#pinAnnouncement(frame);
    else if (frame.type === "moves" || frame.type === "positions") this.#history.receive(frame);
    else if (frame.type !== "pong") this.#board.receive(frame);
    if (frame.type === "error") {
      if (frame.error.startsWith("chat_")) this.#chat.restoreDraft();
      this.#announcer.showToast(capitalize(frame.message));
      restoreFocus();
    }
  }

  onDisconnect() {
    this.#setBanner(gettext("Reconnecting…"));
  }

  onSendFailed() {
    this.#announcer.showToast(gettext("Not sent. Try again when the connection is back."));
  }

  /** @param {string} message */
  onRejected(message) {
    const dialog = getDialog("disconnected");
    find(dialog, "p", HTMLElement).textContent = capitalize(message);
    this.#setBanner(capitalize(message));
    this.#announcer.showToast("");
    dialog.showModal();
  }

  /** @param {import("./types.js").AnnouncementFrame} announcement */
  #pinAnnouncement({ text }) {
    if (this.#chat.pin(text)) this.#announcer.showToast(text);
  }

  /** @param {State} state */
  #onState(state) {
    const before = this.#state;
    this.#state = state;
    this.#setBanner("");
    const hasJustFinished = before?.phase === "playing" && state.phase === "finished";
    if (hasJustFinished && this.#game.layout === "cards") {
      this.#isResultDelayed = true;
      setTimeout(() => {
        this.#isResultDelayed = false;
        this.#render();
      }, RESULT_DELAY_MS);
    }
    this.#announcer.announce(before, state);
    if (location.hash === "#start") {
      history.replaceState(null, "", location.pathname);
      // At a quick table, QuickMatchControls sends ready, and only while the page is visible.
      if (state.phase !== "playing" && !state.table.quick) this.#connection.ready(true);
    }
    this.#render();
  }

  #render() {
    const state = this.#state;
    if (!state) return;
    const match = state.phase === "playing" || this.#isResultDelayed ? state.match : null;
    const result = match ? null : state.match;
    const boardMatch = this.#game.layout === "stones" ? state.match : match;
    this.#playArea.dataset.layout = boardMatch ? this.#game.layout : "panel";
    this.#playArea.toggleAttribute("data-finished", Boolean(result));
    this.#playArea.toggleAttribute("data-seated", state.seat !== null);
    this.#playArea.dataset.seats = String(state.seats.length);
    this.#board.element.hidden = !boardMatch;
    this.#controls.hidden = Boolean(match);
    this.#result.hidden = !result;
    this.#waitingRoom.show(state);
    this.#score.show(state);
    this.#seats.show(
      state,
      match,
      this.#game,
      (seat) => this.#removePlayer(seat),
      (seat) => this.#waitingRoom.offerSeat(this.#state ?? state, seat),
      (player) => offerFriendship([player]),
    );
    this.#controls.show(state, this.#connection);
    this.#settings.show(state);
    this.#rating.show(state);
    if (boardMatch) this.#board.show(state, boardMatch);
    this.#history.show(state);
    if (result) this.#result.show(state, result, this.#game);
    this.#root.toggleAttribute("data-locked", Boolean(state.closed_to_newcomers));
    const isCounterShown = preferences.counter && this.#playArea.dataset.layout === "cards";
    this.#root.toggleAttribute("data-counter-shown", isCounterShown);
    const watchers = find(this.#root, ".watchers", HTMLElement);
    watchers.hidden = state.watchers === 0;
    watchers.title = gettext("%(count)s watching", { count: state.watchers });
    find(watchers, "span", HTMLElement).textContent = String(state.watchers);
    restoreFocus();
  }

  /** @param {number} seat */
  #removePlayer(seat) {
    const player = this.#state?.seats[seat];
    const remove = () => {
      // The seat may have changed hands while the dialog was open.
      if (this.#state?.seats[seat]?.name === player?.name)
        this.#connection.send({ type: "remove", seat });
    };
    if (!player || player.bot) remove();
    else {
      find(getDialog("confirm-remove"), "h2", HTMLElement).textContent = player.name;
      confirmAction("confirm-remove", remove);
    }
  }

  /** @param {string} text empty while connected */
  #setBanner(text) {
    this.#banner.textContent = text;
    this.#banner.hidden = !text;
    if (text) this.#seats.stopClocks();
    this.#root.toggleAttribute("data-disconnected", Boolean(text));
  }
}

const root = find(document, "table-page", HTMLElement);
GAMES[root.dataset.game ?? ""]?.load().then(({ game }) => new TablePage(root, game));
