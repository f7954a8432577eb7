/** The play area of a board game: the board, the bowls, a status line and the buttons. */

import { html, renderIfChanged, tag } from "../dom.js";
import { displayName } from "../players.js";
import { seatPosition } from "../table/seats.js";
import { gettext } from "../text.js";
import { createBowl } from "./bowl.js";
import { BoardControls, findOfferFor } from "./controls.js";
import { StoneBoard } from "./stone_board.js";

/** @typedef {import("../table/types.js").State} State */
/** @typedef {import("../table/types.js").Match} Match */
/** @typedef {import("../table/types.js").Offer} Offer */

/**
 * What differs between board games. `selected` is the point of a stone picked up to be moved.
 * @typedef {object} StoneTableOptions
 * @property {import("./drawing.js").Grid} grid
 * @property {(view: any, selected: string | null) => Element[]} marks the stones, and all else that is drawn on the grid
 * @property {(view: any) => string} status what the status line says under whose turn it is
 * @property {(view: any, point: string) => boolean} places whether picking the point places a stone
 * @property {(view: any, point: string, selected: string | null) => string | null} move the move made by picking the point, or null to select it
 * @property {Record<string, string>} calls the label of each move that is made with a button
 * @property {(view: any, seat: number) => string | null} [seatColour] if seat 0 is not always Black
 * @property {(view: any, move: string) => string | null} [moveColour] if a seat may place either colour
 * @property {(view: any, seat: number) => number} [spareStones] how many are in a seat's bowl, if they run out
 */

export class StoneTable {
  element = html("stone-table");
  #connection;
  #options;
  #board;
  #controls;
  #status = html("p", { class: "status", role: "status" });
  #sides = [0, 1].map(() => html("div", { class: "side" }));
  /** @type {{ state: State, match: Match } | null} */
  #current = null;
  /** @type {import("../table/types.js").PastPosition | null} */
  #past = null;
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
    this.#board.addEventListener("aim", () => this.#render());
    const controls = new BoardControls(connection, () => this.#nextHint());
    this.#controls = controls;
    const turnBar = html("div", { class: "turn-bar" }, this.#status, controls.main);
    this.element.append(this.#board, turnBar, controls.options, ...this.#sides);
  }

  get grid() {
    return this.#options.grid;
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

  /** @param {import("../table/types.js").PastPosition | null} past null returns to the live position */
  showPast(past) {
    if (!past && !this.#past) return;
    this.#past = past;
    this.#board.dropAim();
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
    return this.#options.calls[move] ?? move.replace("-", "→").replace(/^x/, "×");
  }

  /**
   * @param {string} move
   * @param {number} seat
   * @param {any} view
   */
  moveColour(move, seat, view) {
    const { moveColour } = this.#options;
    return moveColour ? moveColour(view, move) : this.#seatColour(view, seat);
  }

  /**
   * @param {any} view
   * @param {number} seat
   */
  #seatColour(view, seat) {
    const { seatColour } = this.#options;
    return seatColour ? seatColour(view, seat) : seat === 0 ? "black" : "white";
  }

  #mayMove() {
    const turn = this.#current?.match.turn ?? null;
    const { pendingMove, readOnly } = this.#connection;
    return (
      turn !== null &&
      turn === this.#current?.state.seat &&
      !(pendingMove || readOnly || this.#past)
    );
  }

  /** @param {string} point */
  #pick(point) {
    if (!this.#mayMove()) return;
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
    this.#renderBoard(match.view);
    this.#renderSides(state, match);
    this.#controls.show(state, match, this.#listActions(match.view), this.#past !== null);
    const [headline, detail] = this.#statusText(state, match);
    this.#status.hidden = match.turn === null && !this.#past;
    this.#status.toggleAttribute("data-mine", match.turn === state.seat && !this.#past);
    renderIfChanged(this.#status, [headline, detail], () => [
      html("b", {}, headline),
      detail && " ",
      detail && html("span", {}, detail),
    ]);
  }

  /** @param {any} view */
  #renderBoard(view) {
    const { grid, marks, places } = this.#options;
    this.#board.setAttribute("aria-busy", String(this.#past !== null && !this.#past.view));
    if (this.#past) {
      if (this.#past.view) this.#board.show(marks(this.#past.view, null), () => null);
      return;
    }
    const move = this.#connection.pendingMove ?? "";
    const hinted = this.#hints[0]?.match(/[a-o]\d+/g) ?? [];
    const sent = /^[a-o]\d+$/.test(move) && places(view, move) ? [move] : [];
    this.#board.show(
      [
        ...marks(view, this.#selected),
        ...hinted.map((point) => grid.disc(point, "hint")),
        ...sent.map((point) => grid.disc(point, `stone ghost ${view.colour}`)),
      ],
      (point) => (this.#mayMove() && places(view, point) ? view.colour : null),
    );
  }

  /**
   * Draw each seat's bowl and, for two at one screen, its own Resign.
   * @param {State} state
   * @param {Match} match
   */
  #renderSides(state, { players, view, turn }) {
    const mayResign =
      state.table.one_screen && state.seat !== null && turn !== null && !this.#connection.readOnly;
    this.#sides.forEach((side, seat) => {
      const [player, colour] = [players[seat], this.#seatColour(view, seat)];
      const count = this.#options.spareStones?.(view, seat);
      side.dataset.position = seatPosition(state, seat);
      renderIfChanged(side, [colour, count, mayResign && player], () => [
        mayResign &&
          player &&
          this.#controls.createResignButton(player, seat, colour && colourName(colour)),
        createBowl(colour, count),
      ]);
    });
  }

  /**
   * @param {any} view
   * @returns {import("./controls.js").Action[]}
   */
  #listActions(view) {
    if (this.#past) return [{ label: gettext("Back to the game"), run: this.#past.leave }];
    if (!this.#mayMove()) return [];
    const point = this.#board.touchedPoint;
    if (point && this.#options.places(view, point)) {
      return [
        { label: gettext("Place at %(point)s", { point }), run: () => this.#board.pick(point) },
      ];
    }
    /** @type {string[]} */
    const calls = view.calls ?? [];
    return calls.map((move) => ({
      label: this.describe(move),
      run: () => this.#connection.move(move),
    }));
  }

  /**
   * Return the status line's headline, and the smaller text under it.
   * @param {State} state
   * @param {Match} match
   * @returns {[string, string]}
   */
  #statusText(state, match) {
    const turn = turnText(state, match);
    // A player who has offers to answer sees one at a time.
    const incoming = findOfferFor(state.seat, match);
    const offers = (incoming ? [incoming] : (match.offers ?? []))
      .map((offer) => offerText(offer, match))
      .join(" ");
    if (this.#past) {
      const place = gettext("Move %(ply)s of %(last)s", {
        ply: this.#past.ply,
        last: match.ply,
      });
      return [gettext("Looking back"), [place, offers || turn].filter(Boolean).join(" · ")];
    }
    const hint =
      this.#hints[0] && gettext("Hint: %(move)s", { move: this.describe(this.#hints[0]) });
    return [turn, offers || hint || this.#options.status(match.view)];
  }
}

/**
 * @param {State} state
 * @param {Match} match
 */
function turnText({ seat, table }, { players, turn }) {
  const player = players[turn ?? -1];
  if (!player) return "";
  if (turn === seat && !table.one_screen) return gettext("Your turn");
  return gettext("%(name)s's turn", { name: displayName(player) });
}

/**
 * @param {string} id
 * @param {{ epoch: number, ply: number }} at
 */
function positionKey(id, at) {
  return `${id} ${at.epoch} ${at.ply}`;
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
