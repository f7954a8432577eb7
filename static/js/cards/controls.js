/** The buttons for a turn in a card game. The server names and checks the selected cards. */

import { button, find, html, renderIfChanged } from "../dom.js";
import { capitalize, gettext } from "../text.js";
import { AutomaticMoves } from "./automatic_moves.js";
import { cardsOf, createCardRow, rankOf } from "./card.js";
import { BY_GROUP } from "./sorting.js";

/** @typedef {import("./board.js").Match} Match */

const CHECK_DELAY_MS = 60;

export class CardControls {
  element = html("div", { class: "controls" });
  #connection;
  #hand;
  #options;
  #automatic;
  /** @type {Match | null} */
  #match = null;
  /** @type {import("../table/types.js").CheckFrame | null} */
  #check = null;
  #checkTimer = 0;
  /** @type {string[]} */
  #hints = [];
  /** Whether the hint that is shown is to pass. */
  #isPassHinted = false;

  /**
   * @param {import("../table/types.js").MoveSender} connection
   * @param {import("./hand.js").CardHand} hand
   * @param {import("./board.js").CardBoardOptions} options
   */
  constructor(connection, hand, options) {
    this.#connection = connection;
    this.#hand = hand;
    this.#options = options;
    // Unlike a tap on Pass, an automatic pass keeps the cards that are lifted for the next turn.
    this.#automatic = new AutomaticMoves(
      options,
      (move) => connection.move(move),
      () => this.#updateButtons(),
    );
    hand.addEventListener("change", () => this.#selectionChanged());
    hand.addEventListener("play", () => {
      const play = this.element.querySelector("[data-play]");
      if (play instanceof HTMLElement) play.click();
    });
  }

  /**
   * @param {Match | null} match null unless it is the user's turn
   * @param {boolean} hasHints
   */
  show(match, hasHints) {
    const isNewTurn = match?.id !== this.#match?.id || match?.ply !== this.#match?.ply;
    if (isNewTurn) {
      this.#hints = [];
      this.#isPassHinted = false;
      this.#check = null;
    }
    this.#match = match;
    renderIfChanged(this.element, match && [match.id, match.ply], () =>
      match ? this.#createButtons(match.view, hasHints) : [],
    );
    if (isNewTurn) this.#automatic.setTurn(match);
    this.#selectionChanged();
  }

  /** @type {import("../table/types.js").Board["receive"]} */
  receive(frame) {
    const match = this.#match;
    if (frame.type === "check") this.#check = frame;
    if (frame.type === "hint" && frame.match === match?.id && frame.ply === match.ply) {
      this.#hints = [...frame.moves];
      if (this.#hints.length) this.#nextHint();
    }
    this.#updateButtons();
  }

  #selectionChanged() {
    clearTimeout(this.#checkTimer);
    const move = this.#hand.selection.join(" ");
    if (move) this.#isPassHinted = false;
    if (move && this.#match?.view.can_play) {
      const check = () => this.#connection.send({ type: "check", move });
      this.#checkTimer = setTimeout(check, CHECK_DELAY_MS);
    }
    this.#updateButtons();
  }

  #nextHint() {
    const hint = this.#hints.shift();
    if (!hint) {
      this.#connection.send({ type: "hint" });
      return;
    }
    this.#hints.push(hint);
    this.#isPassHinted = hint === "pass";
    this.#hand.selection = this.#isPassHinted ? [] : cardsOf(hint);
    this.#selectionChanged();
  }

  /** @param {string} move */
  #play(move) {
    if (move === "pass") this.#hand.selection = [];
    this.#connection.move(move);
    this.#updateButtons();
  }

  /**
   * @param {Match["view"]} view
   * @param {boolean} hasHints
   */
  #createButtons(view, hasHints) {
    const onlyOne = view.calls.length === 1 && !view.can_play;
    const calls = view.calls.map((move) =>
      button(
        onlyOne ? gettext("Cannot beat it") : this.#options.callName(move, view),
        () => this.#play(move),
        { class: onlyOne && "primary", "data-move": move },
      ),
    );
    const advice = html("div", { class: "advice", "aria-live": "polite" });
    if (!view.can_play) return [advice, ...calls];
    const play = () => this.#play(this.#legalReadings()[0]?.move ?? this.#hand.selection.join(" "));
    return [
      advice,
      html("div", { class: "other-readings" }),
      ...calls,
      hasHints && button(gettext("Hint"), () => this.#nextHint(), { "data-hint": true }),
      button(null, play, { class: "primary", "data-play": true }),
    ];
  }

  /** Return the server's check of the current selection, or null until it arrives. */
  #currentCheck() {
    const checked = cardsOf(this.#check?.move ?? "").sort();
    return checked.join() === this.#hand.selection.sort().join() ? this.#check : null;
  }

  /** Return the legal ways to play the selection. Wild cards may give several. */
  #legalReadings() {
    const card = this.#automatic.scheduled?.move;
    if (card) return [{ move: card, kind: "single", rank: rankOf(card) }];
    const check = this.#currentCheck();
    return check?.readings.length ? check.readings : check?.legal ? [check] : [];
  }

  /** Update the buttons in place, because replacing one would swallow a tap on it. */
  #updateButtons() {
    for (const each of this.element.querySelectorAll("button")) {
      each.disabled = this.#connection.pendingMove !== null;
    }
    const view = this.#match?.view;
    if (!view) return;
    const advice = view.can_play ? this.#updatePlayButtons(view) : "";
    const text = this.#showAutomaticMove() || advice;
    renderIfChanged(find(this.element, ".advice", HTMLElement), text, () => [text || null]);
  }

  /** Mark the button that is about to press itself, and return what to say about that. */
  #showAutomaticMove() {
    const scheduled = this.#automatic.scheduled;
    const target =
      this.element.querySelector("[data-play]") ?? this.element.querySelector("button");
    target?.toggleAttribute("data-automatic", scheduled !== null);
    if (!scheduled) return "";
    this.element.style.setProperty("--delay", `${scheduled.delayMs}ms`);
    return scheduled.move === "pass"
      ? gettext("Passing for you · see Settings")
      : gettext("Playing your last card · see Settings");
  }

  /**
   * Name the selection on the buttons, and return the advice to show with them.
   * @param {Match["view"]} view
   */
  #updatePlayButtons(view) {
    const selection = this.#hand.selection;
    const play = find(this.element, "[data-play]", HTMLButtonElement);
    const [check, [best, ...others]] = [this.#currentCheck(), this.#legalReadings()];
    /** @param {import("../table/types.js").NamedPlay} reading */
    const name = (reading) => capitalize(this.#options.playName(reading, others.length > 0));
    const needsReading = selection.some((card) => card[0] === view.wild);
    play.disabled ||= !best && (!selection.length || check !== null || needsReading);
    renderIfChanged(play, [best, others.length], () => [best ? name(best) : gettext("Play")]);
    renderIfChanged(find(this.element, ".other-readings", HTMLElement), others, () =>
      others.map((reading) => {
        const cards = BY_GROUP.sort(reading.move.split(" "));
        const row = createCardRow(cards, view.wild, { "aria-hidden": "true" });
        return html("button", { click: () => this.#play(reading.move) }, name(reading), row);
      }),
    );
    const pass = this.#isPassHinted && this.#options.callName("pass", view);
    this.element.querySelector("[data-move=pass]")?.classList.toggle("primary", Boolean(pass));
    return pass
      ? gettext("Hint: %(move)s", { move: pass })
      : capitalize(best ? "" : (check?.reason ?? this.#options.advice?.(view) ?? ""));
  }
}
