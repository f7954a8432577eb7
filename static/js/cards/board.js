/** The play area of a card game: each seat's last move, the user's hand and the buttons. */

import { button, html, renderIfChanged } from "../dom.js";
import { displayName } from "../players.js";
import { preferences, setPreferences } from "../preferences.js";
import { seatPosition } from "../table/seats.js";
import { gettext } from "../text.js";
import { cardName, cardsOf, createCardRow, rankName, rankOf } from "./card.js";
import { CardControls } from "./controls.js";
import { CardHand } from "./hand.js";
import { BY_GROUP, BY_RANK } from "./sorting.js";

/** @typedef {import("../table/types.js").State} State */
/** @typedef {import("../table/types.js").Match<View>} Match */
/** @typedef {import("../dom.js").Child} Child */

/**
 * @typedef {object} View
 * @property {string[]} hand
 * @property {number[]} counts
 * @property {({ move: string, kind: string } | null)[]} latest
 * @property {string[][] | null} hands
 * @property {{ seat: number, move: string } | null} lead
 * @property {string[]} played
 * @property {string[]} calls
 * @property {boolean} can_play
 * @property {string | null} [wild]
 */

/**
 * What differs between card games.
 * @typedef {object} CardBoardOptions
 * @property {boolean} hasJokers
 * @property {import("./sorting.js").Order[]} orders the ways to sort the hand
 * @property {(move: string, view: any) => string | null} callName names a bid or pass; null for a play of cards
 * @property {(play: import("../table/types.js").NamedPlay, withRank: boolean) => string} playName names a play of cards
 * @property {(state: State, match: import("../table/types.js").Match) => Child[]} [info] shown at the top, such as the kitty
 * @property {(view: any) => Child} [centrepiece] lies in the middle before any card is played
 * @property {(view: any) => string} [advice] shown to the player on turn
 * @property {(view: any) => boolean} [mayKeepLastCard] whether passing is a real choice with a winning last card
 * @property {(cards: string[]) => string[]} [refine] which of the cards under a drag to select
 */

const FAN_DEGREES = 72;
const SHORT_PLAY = 5;

export class CardBoard {
  element = html("card-table");
  #connection;
  #options;
  #controls;
  #info = html("div", { class: "match-info" });
  #counter = html("div", {
    class: "card-counter",
    role: "group",
    "aria-label": gettext("Cards that you have not seen"),
  });
  #trick = html("div", { class: "trick" });
  #footer = html("div", { class: "hand-options" });
  #sortButton = button("", () => this.#nextOrder(), { class: "link", "data-sort": true });
  #autoPlay = html("span");
  #hand = new CardHand();
  /** @type {HTMLElement[]} */
  #lastMoves = [];
  #matchId = "";

  /**
   * @param {import("../table/types.js").MoveSender} connection
   * @param {CardBoardOptions} options
   */
  constructor(connection, options) {
    this.#connection = connection;
    this.#options = options;
    this.#controls = new CardControls(connection, this.#hand, options);
    if (options.refine) this.#hand.refine = options.refine;
    // The play to beat is as large as its space allows.
    new ResizeObserver(() => {
      this.#trick.style.setProperty("--trick-height", `${this.#trick.offsetHeight}px`);
    }).observe(this.#trick);
    this.#footer.append(this.#sortButton, this.#autoPlay);
    this.element.append(
      this.#info,
      this.#counter,
      this.#trick,
      this.#controls.element,
      this.#hand,
      this.#footer,
    );
  }

  /**
   * @param {State} state
   * @param {Match} match
   */
  show(state, match) {
    const [{ view }, options, position] = [match, this.#options, [match.id, match.ply]];
    const order = options.orders[preferences.order % options.orders.length] ?? BY_RANK;
    const isAuto = Boolean(state.seats[state.seat ?? -1]?.auto);
    if (this.#matchId !== match.id) this.#hand.animateDeal();
    this.#matchId = match.id;
    this.#hand.setCards(order.sort([...view.hand].reverse()), view.wild ?? null);
    this.#hand.hidden = state.seat === null;
    this.#counter.hidden = !preferences.counter;
    renderIfChanged(this.#counter, position, () => createCounter(view, options.hasJokers));
    renderIfChanged(this.#info, position, () => options.info?.(state, match) ?? []);
    renderIfChanged(this.#sortButton, order.name, () => [`⇅ ${order.name}`]);
    for (const seat of state.seats.keys()) this.#renderLastMove(state, match, seat);
    this.#renderTrick(state, match);
    this.#renderAutoPlay(state, match, isAuto);
    const hasHints = !(match.rated || state.table.tournament);
    this.#controls.show(this.#isOwnTurn(state, match.turn) && !isAuto ? match : null, hasHints);
  }

  /** @type {import("../table/types.js").Board["receive"]} */
  receive(frame) {
    this.#controls.receive(frame);
  }

  /** @type {import("../table/types.js").Board["describe"]} */
  describe(move, view) {
    return this.#options.callName(move, view) ?? createPlayedCards(move, view);
  }

  /**
   * @param {State} state
   * @param {number | null} turn
   */
  #isOwnTurn({ seat }, turn) {
    return seat !== null && turn === seat && !this.#connection.readOnly;
  }

  #nextOrder() {
    setPreferences({ order: (preferences.order + 1) % this.#options.orders.length });
  }

  /**
   * @param {State} state
   * @param {Match} match
   * @param {number} seat
   */
  #renderLastMove(state, match, seat) {
    this.#lastMoves[seat] ??= this.element.appendChild(html("div", { class: "last-move" }));
    const lastMove = this.#lastMoves[seat];
    const isShown = match.turn !== seat && match.view.lead?.seat !== seat;
    const move = isShown ? match.view.latest[seat]?.move : undefined;
    lastMove.dataset.position = seatPosition(state, seat);
    renderIfChanged(lastMove, [match.id, move], () => {
      if (!move) return [];
      const call = this.#options.callName(move, match.view);
      return [call ? html("span", { class: "call" }, call) : createPlayedCards(move, match.view)];
    });
  }

  /**
   * Show the play to beat and who made it. Without one, say whose turn it is.
   * @param {State} state
   * @param {Match} match
   */
  #renderTrick(state, { id, turn, view, players }) {
    const { lead } = view;
    const player = players[lead?.seat ?? turn ?? -1];
    const name = player ? displayName(player) : "";
    this.#trick.toggleAttribute("data-short", cardsOf(lead?.move ?? "").length <= SHORT_PLAY);
    const position = lead && seatPosition(state, lead.seat);
    renderIfChanged(this.#trick, [id, lead ?? [turn, view.counts], position, state.seat], () => {
      if (lead) {
        const cards = createPlayedCards(lead.move, view);
        const kind = view.latest[lead.seat]?.kind ?? null;
        const rank = mainRank(lead.move);
        const play = kind && this.#options.playName({ move: lead.move, kind, rank }, false);
        return [
          html("div", { class: "last-move", "data-position": position }, cards),
          html("p", {}, html("bdi", {}, name), play && ` · ${play}`),
        ];
      }
      const prompt = this.#isOwnTurn(state, turn)
        ? gettext("Your turn")
        : gettext("%(name)s's turn", { name });
      return [this.#options.centrepiece?.(view), player && html("p", { class: "prompt" }, prompt)];
    });
  }

  /**
   * @param {State} state
   * @param {Match} match
   * @param {boolean} isAuto
   */
  #renderAutoPlay(state, match, isAuto) {
    const playing = state.seat !== null && match.turn !== null;
    const toggle = () => this.#connection.send({ type: "auto", on: !isAuto });
    const [className, label] = isAuto
      ? ["primary", gettext("I am back")]
      : ["link", gettext("Auto-play")];
    this.#sortButton.hidden = !playing || isAuto;
    renderIfChanged(this.#autoPlay, [playing, isAuto, state.seat], () => [
      playing && button(label, toggle, { class: className }),
      state.seat === null && gettext("You are watching."),
    ]);
  }
}

/**
 * Show how many cards of each rank are neither in the user's hand nor played.
 * @param {View} view
 * @param {boolean} hasJokers
 */
function createCounter({ hand, played }, hasJokers) {
  const seen = [...hand, ...played].map(rankOf);
  /** @type {Record<string, string>} */
  const short = { RJ: gettext("RJ"), BJ: gettext("BJ") };
  return [...(hasJokers ? ["RJ", "BJ"] : []), ..."2AKQJT9876543"].map((rank) => {
    const left = (rank in short ? 1 : 4) - seen.filter((other) => other === rank).length;
    const label = { role: "img", "aria-label": `${rankName(rank)}: ${left}`, "data-left": left };
    return html("span", label, short[rank] ?? rankName(rank), html("b", {}, left || "·"));
  });
}

/**
 * @param {string} move
 * @param {View} view
 */
function createPlayedCards(move, { wild }) {
  return createCardRow(BY_GROUP.sort(move.split(" ")), wild);
}

/**
 * Return the rank of a play's largest group, counting wild cards as what they stand for.
 * @param {string} move
 */
export function mainRank(move) {
  const [first = ""] = BY_GROUP.sort(move.split(" "));
  return first.split("=")[1] ?? rankOf(first);
}

/**
 * @param {CardBoardOptions} options
 * @param {Match} earlier
 * @param {Match} match
 * @returns {import("../table/types.js").MoveSummary & { kind?: string }}
 */
export function summarizeMove(options, earlier, match) {
  const seat = earlier.turn ?? 0;
  const { move = "", kind } = match.view.latest[seat] ?? {};
  const call = options.callName(move, earlier.view);
  // The last call of a stage has no `move`: the view clears it together with the others.
  if (call || !move) return { words: call ?? gettext("Done"), effect: "call" };
  const left = gettext("Cards left: %(count)s", { count: match.view.counts[seat] ?? 0 });
  return { words: [...cardsOf(move).map(cardName), left].join(", "), effect: "card", kind };
}

/**
 * @param {Match} match
 * @param {number} seat
 */
export function drawCardCount({ view }, seat) {
  const count = view.counts[seat] ?? 0;
  const label = gettext("Cards left: %(count)s", { count });
  const image = { class: "card-count", role: "img", "aria-label": label, "data-low": count <= 2 };
  const backs = Array.from({ length: count }, (_, index) => {
    const back = html("i");
    back.style.setProperty("--index", String(index));
    return back;
  });
  const number = html("b", {}, count > 0 && count <= 2 ? `${count}!` : count);
  const fan = html("span", image, ...backs, number);
  fan.style.setProperty("--count", String(count));
  fan.style.setProperty("--step", `${Math.min(12, FAN_DEGREES / count)}deg`);
  return fan;
}

/**
 * @param {Match} match
 * @param {number} seat
 */
export function drawCardsLeft({ view }, seat) {
  const hand = [...(view.hands?.[seat] ?? [])].reverse();
  return hand.length > 0 && createCardRow(hand, view.wild);
}
