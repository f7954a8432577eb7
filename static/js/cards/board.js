/** The cloth of a card game: each seat's last move, the reader's hand and their buttons. */

import { find, html, redraw } from "../dom.js";
import { placeOf } from "../table/places.js";
import { gettext, sentence } from "../words.js";
import { cardsOf } from "./card.js";
import { CardHand } from "./hand.js";

/** @typedef {import("../table/types.js").State} State */
/** @typedef {import("../table/types.js").Match<View>} Match */
/** @typedef {import("../table/types.js").Check} Check */
/** @typedef {import("../dom.js").Child} Child */

/**
 * @typedef {object} View
 * @property {string[]} hand
 * @property {number[]} counts
 * @property {({ move: string, kind: string } | null)[]} latest
 * @property {string[][] | null} hands
 * @property {string[]} calls
 * @property {boolean} can_play
 * @property {string | null} [wild]
 */

/**
 * What differs from one card game to another.
 * @typedef {object} Style
 * @property {(move: string, view: any) => string | null} callName null if the move is cards
 * @property {(play: import("../table/types.js").Named, withRank: boolean) => string} playName
 * @property {(state: State, match: import("../table/types.js").Match) => Child[]} [info]
 * @property {(view: any) => string} [advice] for the seat on turn, before it lifts a card
 * @property {(cards: string[]) => string[]} [arrange] a play as it is laid down
 * @property {(swept: string[]) => string[]} [refine]
 */

const CHECK_AFTER_MS = 60;

export class CardBoard {
  element = html("card-table");
  #line;
  #style;
  #info = html("div", { class: "info" });
  #controls = html("div", { class: "controls" });
  #extras = html("div", { class: "extras" });
  #hand = new CardHand();
  /** @type {HTMLElement[]} */
  #spots = [];
  /** @type {{ state: State, match: Match } | null} */
  #shown = null;
  /** @type {Check | null} */
  #check = null;
  #checkTimer = 0;
  /** @type {string[]} */
  #hints = [];

  /**
   * @param {import("../table/line.js").Line} line
   * @param {Style} style
   */
  constructor(line, style) {
    this.#line = line;
    this.#style = style;
    if (style.refine) this.#hand.refine = style.refine;
    this.#hand.addEventListener("change", () => this.#selectionChanged());
    this.element.append(this.#info, this.#hand, this.#controls, this.#extras);
  }

  /**
   * @param {State} state
   * @param {Match} match
   */
  show(state, match) {
    const before = this.#shown?.match;
    this.#shown = { state, match };
    if (before?.id !== match.id) this.#hand.selection = [];
    this.#hand.hold([...match.view.hand].reverse(), match.view.wild ?? null);
    redraw(this.#info, [match.id, match.ply], () => this.#style.info?.(state, match) ?? []);
    for (const seat of state.seats.keys()) this.#drawSpot(state, match, seat);
    if (before?.id !== match.id || before.ply !== match.ply) this.#hints = [];
    this.#selectionChanged();
  }

  /** @type {import("../table/types.js").Board["hear"]} */
  hear(frame) {
    const match = this.#shown?.match;
    if (frame.type === "check") this.#check = frame;
    if (frame.type === "hint" && frame.match === match?.id && frame.ply === match.ply) {
      this.#hints = frame.moves.filter((move) => !match.view.calls.includes(move));
      if (this.#hints.length) this.#nextHint();
    }
    this.#drawControls();
  }

  /**
   * @param {State} state
   * @param {Match} match
   * @param {number} seat
   */
  #drawSpot(state, match, seat) {
    this.#spots[seat] ??= this.element.appendChild(html("div", { class: "spot" }));
    const spot = this.#spots[seat];
    const move = match.turn === seat ? undefined : match.view.latest[seat]?.move;
    spot.dataset.place = placeOf(state, seat);
    redraw(spot, [match.id, move], () => {
      if (!move) return [];
      const call = this.#style.callName(move, match.view);
      if (call) return [html("span", { class: "call" }, call)];
      const cards = this.#style.arrange?.(move.split(" ")).join(" ") ?? move;
      return [html("card-row", { cards, wild: match.view.wild })];
    });
  }

  #selectionChanged() {
    clearTimeout(this.#checkTimer);
    const move = this.#hand.selection.join(" ");
    if (move && this.#isMyTurn() && this.#shown?.match.view.can_play) {
      this.#checkTimer = setTimeout(() => this.#line.send({ type: "check", move }), CHECK_AFTER_MS);
    } else this.#check = null;
    this.#drawControls();
  }

  #isMyTurn() {
    const seat = this.#shown?.state.seat ?? null;
    return seat !== null && this.#shown?.match.turn === seat;
  }

  #nextHint() {
    const hint = this.#hints.shift();
    if (!hint) {
      this.#line.send({ type: "hint" });
      return;
    }
    this.#hints.push(hint);
    this.#hand.selection = cardsOf(hint);
    this.#selectionChanged();
  }

  /** @param {string} move */
  #play(move) {
    if (move === "pass") this.#hand.selection = [];
    this.#line.move(move);
    this.#drawControls();
  }

  #drawControls() {
    if (!this.#shown) return;
    const { state, match } = this.#shown;
    const playing = state.seat !== null && match.turn !== null;
    const isAuto = playing && Boolean(state.seats[state.seat ?? 0]?.auto);
    /** @param {boolean} on */
    const auto = (on) => () => this.#line.send({ type: "auto", on });
    redraw(this.#extras, [playing, isAuto, state.seat], () => [
      isAuto && html("button", { class: "primary", click: auto(false) }, gettext("I am back")),
      playing &&
        !isAuto &&
        html("button", { class: "link", click: auto(true) }, gettext("Auto-play")),
      state.seat === null && gettext("You are watching."),
    ]);
    const choosing = this.#isMyTurn() && !isAuto;
    redraw(this.#controls, choosing && [match.id, match.ply], () =>
      choosing ? this.#choices(match.view) : [],
    );
    if (choosing) this.#labelChoices();
  }

  /** @param {View} view */
  #choices(view) {
    const onlyOne = view.calls.length === 1 && !view.can_play;
    const calls = view.calls.map((move) =>
      html(
        "button",
        { class: onlyOne && "primary", "data-move": move, click: () => this.#play(move) },
        onlyOne ? gettext("Cannot beat it") : this.#style.callName(move, view),
      ),
    );
    if (!view.can_play) return calls;
    const play = () => this.#play(this.#ways()[0]?.move ?? this.#hand.selection.join(" "));
    return [
      html("div", { class: "advice", "aria-live": "polite" }),
      html("div", { class: "readings" }),
      ...calls,
      html("button", { click: () => this.#nextHint() }, gettext("Hint")),
      html("button", { class: "primary", "data-play": true, click: play }),
    ];
  }

  /** The server's word on the cards that are lifted now, once it has come. */
  #verdict() {
    const checked = cardsOf(this.#check?.move ?? "").sort();
    return checked.join() === this.#hand.selection.sort().join() ? this.#check : null;
  }

  /** The legal ways to play the lifted cards. Wild cards may give several. */
  #ways() {
    const check = this.#verdict();
    return check?.readings.length ? check.readings : check?.legal ? [check] : [];
  }

  /** The buttons are changed in place, as redrawing one would swallow a tap on it. */
  #labelChoices() {
    for (const button of this.#controls.querySelectorAll("button")) {
      button.disabled = this.#line.moving !== null;
    }
    if (!this.#shown?.match.view.can_play) return;
    const play = find(this.#controls, "[data-play]", HTMLButtonElement);
    const [check, [best, ...others]] = [this.#verdict(), this.#ways()];
    /** @param {import("../table/types.js").Named} way */
    const name = (way) => sentence(this.#style.playName(way, others.length > 0));
    const isWild = this.#hand.selection.some((card) => card[0] === this.#shown?.match.view.wild);
    play.disabled ||= !this.#hand.selection.length || (!best && (check !== null || isWild));
    redraw(play, [best, others.length], () => [best ? name(best) : gettext("Play")]);
    redraw(find(this.#controls, ".readings", HTMLElement), others, () =>
      others.map((way) => html("button", { click: () => this.#play(way.move) }, name(way))),
    );
    const advice = best ? "" : (check?.reason ?? this.#style.advice?.(this.#shown.match.view));
    find(this.#controls, ".advice", HTMLElement).textContent = sentence(advice ?? "");
  }
}

/**
 * @param {Match} match
 * @param {number} seat
 */
export function cardCount({ view }, seat) {
  const count = view.counts[seat] ?? 0;
  const label = gettext("Cards left: %(count)s", { count });
  const attributes = { class: "count", role: "img", "aria-label": label, "data-few": count <= 2 };
  return html("span", attributes, count > 0 && count <= 2 ? `${count}!` : count);
}

/**
 * @param {Match} match
 * @param {number} seat
 */
export function cardsLeft({ view }, seat) {
  const hand = [...(view.hands?.[seat] ?? [])].reverse();
  return hand.length > 0 && html("card-row", { cards: hand.join(" "), wild: view.wild });
}
