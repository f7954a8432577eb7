/** The play area of a board game: the board, a status line and the buttons. */

import { button, html, renderIfChanged, tag } from "../dom.js";
import { displayName } from "../players.js";
import { confirmAction } from "../table/dialogs.js";
import { gettext } from "../text.js";
import { StoneBoard } from "./stone_board.js";

/** @typedef {import("../table/types.js").State} State */
/** @typedef {import("../table/types.js").Match} Match */
/** @typedef {import("../table/types.js").Offer} Offer */

/**
 * What differs between board games. `selected` is the point of a stone picked up to be moved.
 * @typedef {object} StoneTableOptions
 * @property {import("./drawing.js").Grid} grid
 * @property {(view: any, selected: string | null) => Element[]} marks the stones, and all else that is drawn on the grid
 * @property {(view: any) => string} status the text of the status line
 * @property {(view: any, point: string) => boolean} places whether picking the point places a stone
 * @property {(view: any, point: string, selected: string | null) => string | null} move the move made by picking the point, or null to select it
 * @property {Record<string, string>} calls the label of each move that is made with a button
 */

export class StoneTable {
  element = html("stone-table");
  #connection;
  #options;
  #board;
  #status = html("p", { class: "status", role: "status" });
  #controls = html("div", { class: "controls" });
  /** @type {{ state: State, match: Match } | null} */
  #current = null;
  #positionKey = "";
  /** @type {string | null} */
  #selected = null;
  /** @type {string[]} */
  #hints = [];

  /**
   * @param {import("../table/types.js").MoveSender} connection
   * @param {StoneTableOptions} options
   */
  constructor(connection, options) {
    this.#connection = connection;
    this.#options = options;
    this.#board = new StoneBoard(options.grid, (point) => this.#pick(point));
    this.element.append(this.#board, this.#status, this.#controls);
  }

  /**
   * @param {State} state
   * @param {Match} match
   */
  show(state, match) {
    this.#current = { state, match };
    if (this.#positionKey !== positionKey(match.id, match)) {
      this.#positionKey = positionKey(match.id, match);
      this.#selected = null;
      this.#hints = [];
    }
    this.#render();
  }

  /** @type {import("../table/types.js").Board["receive"]} */
  receive(frame) {
    if (frame.type === "hint" && positionKey(frame.match, frame) === this.#positionKey) {
      this.#hints = frame.moves.slice(0, 3);
    }
    this.#render();
  }

  /** @param {string} move */
  describe(move) {
    return this.#options.calls[move] ?? move;
  }

  #isMyTurn() {
    const turn = this.#current?.match.turn ?? null;
    return turn !== null && turn === this.#current?.state.seat && !this.#connection.pendingMove;
  }

  /** @param {string} point */
  #pick(point) {
    if (!this.#isMyTurn()) return;
    const move = this.#options.move(this.#current?.match.view, point, this.#selected);
    this.#selected = move || point === this.#selected ? null : point;
    if (move) this.#connection.move(move);
    this.#render();
  }

  #nextHint() {
    const currentHint = this.#hints.shift();
    if (currentHint) this.#hints.push(currentHint);
    else this.#connection.send({ type: "hint" });
    this.#render();
  }

  #render() {
    if (!this.#current) return;
    const { state, match } = this.#current;
    const { grid, marks, places, status } = this.#options;
    const [hint, move] = [this.#hints[0], this.#connection.pendingMove ?? ""];
    const hinted = hint?.match(/[a-o]\d+/g) ?? [];
    const sent = /^[a-o]\d+$/.test(move) && places(match.view, move) ? [move] : [];
    this.#board.show(
      [
        ...marks(match.view, this.#selected),
        ...hinted.map((point) => grid.disc(point, "hint")),
        ...sent.map((point) => grid.disc(point, `stone ghost ${match.view.colour}`)),
      ],
      (point) => (this.#isMyTurn() && places(match.view, point) ? match.view.colour : null),
    );
    this.#status.hidden = this.#controls.hidden = match.turn === null;
    const hintText = hint && gettext("Hint: %(move)s", { move: this.describe(hint) });
    // A player who has offers to answer sees one at a time.
    const incoming = findOfferFor(state.seat, match);
    const offers = incoming ? [incoming] : (match.offers ?? []);
    renderIfChanged(this.#status, [offers, hintText, match.view], () => [
      offers.map((offer) => offerText(offer, match)).join(" ") || hintText || status(match.view),
    ]);
    const inputs = [state.seat, match.turn === state.seat, incoming, match.view.calls, match.rated];
    renderIfChanged(this.#controls, inputs, () => this.#createButtons(state, match));
  }

  /**
   * @param {State} state
   * @param {Match} match
   */
  #createButtons(state, match) {
    const connection = this.#connection;
    if (state.seat === null) return [gettext("You are watching.")];
    const offer = findOfferFor(state.seat, match);
    if (offer) {
      /** @param {boolean} accept */
      const answer = (accept) => () =>
        connection.send({ type: "answer", what: offer.what, accept });
      return [button(gettext("Decline"), answer(false)), button(gettext("Accept"), answer(true))];
    }
    /** @type {string[]} */
    const calls = match.view.calls ?? [];
    const resign = () => confirmAction("confirm-resign", () => connection.send({ type: "resign" }));
    // On one screen nobody is asked to agree, so the offer itself ends the match.
    const offerDraw = () =>
      state.table.one_screen
        ? confirmAction("confirm-draw", () => this.#sendOffer("draw"))
        : this.#sendOffer("draw");
    const disabled = match.turn !== state.seat;
    return [
      ...calls.map((move) =>
        button(this.describe(move), () => connection.move(move), { class: "primary" }),
      ),
      !match.rated &&
        button(gettext("Hint"), () => this.#nextHint(), { disabled, "data-hint": true }),
      !match.rated && button(gettext("Take back"), () => this.#sendOffer("takeback")),
      button(gettext("Draw"), offerDraw),
      button(gettext("Resign"), resign),
    ];
  }

  /** @param {Offer["what"]} what */
  #sendOffer(what) {
    const match = this.#current?.match;
    if (match) this.#connection.send({ type: "offer", what, match: match.id, epoch: match.epoch });
  }
}

/**
 * @param {string} id
 * @param {{ epoch: number, ply: number }} at
 */
function positionKey(id, at) {
  return `${id} ${at.epoch} ${at.ply}`;
}

/**
 * Return the oldest offer that this seat has to answer.
 * @param {number | null} seat
 * @param {Match} match
 */
function findOfferFor(seat, { offers = [] }) {
  return seat === null ? undefined : offers.find((offer) => offer.seat !== seat);
}

/**
 * @param {Offer} offer
 * @param {Match} match
 */
function offerText(offer, { players }) {
  const player = players[offer.seat];
  if (!player) return "";
  const name = displayName(player);
  return offer.what === "draw"
    ? gettext("%(name)s offers a draw.", { name })
    : gettext("%(name)s asks to take back a move.", { name });
}

/** @param {string} colour */
export function colourName(colour) {
  return colour === "black" ? gettext("Black") : gettext("White");
}

/** @param {string} colour */
export function colourTag(colour) {
  return tag(colourName(colour), colour);
}

/**
 * Say how the match ended, or return null if it was decided on the board.
 * @param {Match} match
 */
export function endingText({ ending }) {
  const reasons = {
    resign: gettext("By resignation"),
    timeout: gettext("By timeout"),
    agreement: gettext("By agreement"),
    foul: gettext("By a forbidden stone"),
    abandoned: gettext("Nobody came back to finish it"),
  };
  return ending && reasons[ending.kind];
}
