/** The buttons of a board game: the main action, the rarer ones, and each side's Resign. */

import { button, find, html, renderIfChanged, svg } from "../dom.js";
import { displayName } from "../players.js";
import { confirmAction, getDialog } from "../table/dialogs.js";
import { gettext } from "../text.js";

/** @typedef {import("../table/types.js").State} State */
/** @typedef {import("../table/types.js").Match} Match */
/** @typedef {{ label: string, run: () => void }} Action */

const ICONS = {
  takeBack: "M7 4 3 8l4 4M3 8h9a4 4 0 0 1 0 8H9",
  draw: "M4 7.5h12M4 12.5h12",
  resign: "M5 18V3m0 1h11l-3 3.5 3 3.5H5",
  restart: "M16 10a6 6 0 1 1-2-4.5L16 7m0-4v4h-4",
};

export class BoardControls {
  main = html("div", { class: "controls" });
  options = html("div", { class: "board-options" });
  #connection;
  #onHint;
  /** @type {Match | null} */
  #match = null;

  /**
   * @param {import("../table/types.js").MoveSender} connection
   * @param {() => void} onHint
   */
  constructor(connection, onHint) {
    this.#connection = connection;
    this.#onHint = onHint;
  }

  /**
   * @param {State} state
   * @param {Match} match
   * @param {Action[]} actions what the board offers now, such as a choice of colour
   * @param {boolean} isPast
   */
  show({ seat, table }, match, actions, isPast) {
    this.#match = match;
    const isPlaying = seat !== null && match.turn !== null && !this.#connection.readOnly;
    const offer = isPast ? undefined : findOfferFor(seat, match);
    const hasHelp = !(match.rated || table.tournament);
    const mayHint = hasHelp && !isPast;
    const disabled = match.turn !== seat;
    const labels = actions.map(({ label }) => label);
    this.main.hidden = match.turn === null && !isPast;
    renderIfChanged(this.main, [isPlaying, seat === null, offer, mayHint, disabled, labels], () => {
      if (offer) return this.#createAnswers(offer.what);
      return [
        seat === null && !isPast && gettext("You are watching."),
        isPlaying &&
          mayHint &&
          button(gettext("Hint"), this.#onHint, { disabled, "data-hint": true }),
        ...actions.map(({ label, run }) => button(label, run, { class: "primary" })),
      ];
    });
    this.options.hidden = !isPlaying;
    const isFresh = table.one_screen && match.ply === 0;
    renderIfChanged(this.options, [isPlaying, hasHelp, isFresh], () =>
      isPlaying ? this.#createOptions(hasHelp, table.one_screen, isFresh) : [],
    );
  }

  /**
   * Return the Resign button of one of two people at a screen.
   * @param {import("../players.js").Player} player
   * @param {number} seat
   * @param {string | null} colour its name, once the sides have colours
   */
  createResignButton(player, seat, colour) {
    const name = displayName(player);
    const question = gettext("%(name)s, give up this match?", {
      name: colour ? gettext("%(name)s (%(colour)s)", { name, colour }) : name,
    });
    const label = gettext("%(side)s resigns", { side: colour ?? name });
    return button(
      label,
      () => {
        find(getDialog("confirm-resign"), "p", HTMLElement).textContent = question;
        this.#confirm("confirm-resign", { type: "resign", seat });
      },
      { class: "link" },
    );
  }

  /** @param {import("../table/types.js").Offer["what"]} what */
  #createAnswers(what) {
    /** @param {boolean} accept */
    const answer = (accept) => () => this.#connection.send({ type: "answer", what, accept });
    return [
      button(gettext("Decline"), answer(false)),
      button(gettext("Accept"), answer(true), { class: "primary" }),
    ];
  }

  /**
   * @param {boolean} hasHelp whether the match has hints and take-backs
   * @param {boolean} isOneScreen
   * @param {boolean} isFresh whether there is nothing to restart yet
   */
  #createOptions(hasHelp, isOneScreen, isFresh) {
    /** @param {string} what */
    const offer = (what) => ({ type: "offer", what, epoch: this.#match?.epoch });
    /** @param {string} what */
    const send = (what) => this.#connection.send({ ...offer(what), match: this.#match?.id });
    // On one screen nobody is asked to agree, so the offer itself ends the match.
    const draw = () => (isOneScreen ? this.#confirm("confirm-draw", offer("draw")) : send("draw"));
    const restart = () => this.#confirm("confirm-restart", { type: "restart" });
    const resign = () => this.#confirm("confirm-resign", { type: "resign" });
    return [
      hasHelp && createOption("takeBack", gettext("Take back"), () => send("takeback")),
      createOption("draw", gettext("Draw"), draw),
      isOneScreen
        ? createOption("restart", gettext("Restart"), restart, isFresh)
        : createOption("resign", gettext("Resign"), resign),
    ];
  }

  /**
   * Ask first. The command names the match that was asked about, so it cannot end a later one.
   * @param {string} dialog
   * @param {{ type: string } & Record<string, unknown>} command
   */
  #confirm(dialog, command) {
    const match = this.#match?.id;
    confirmAction(dialog, () => this.#connection.send({ ...command, match }));
  }
}

/**
 * Return the oldest offer that this seat has to answer.
 * @param {number | null} seat
 * @param {Match} match
 */
export function findOfferFor(seat, { offers = [] }) {
  return seat === null ? undefined : offers.find((offer) => offer.seat !== seat);
}

/**
 * @param {keyof typeof ICONS} icon
 * @param {string} label
 * @param {() => void} click
 */
function createOption(icon, label, click, disabled = false) {
  const path = svg("path", { d: ICONS[icon] });
  const picture = svg("svg", { class: "icon", "aria-hidden": "true" }, path);
  return html("button", { class: "link", disabled, click }, picture, html("span", {}, label));
}
