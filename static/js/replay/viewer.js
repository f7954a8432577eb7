/** Steps through a match with the table page's seats and board. Fires `render` after drawing. */

import { find, html, renderIfChanged, setChildren, tag } from "../dom.js";
import { createLevelSelect, displayName } from "../players.js";
import { onPreferenceChange } from "../preferences.js";
import { playEffect } from "../sound.js";
import { getDialog, setUpDialogs } from "../table/dialogs.js";
import { MoveList } from "../table/move_list.js";
import { seatPosition, TableSeats } from "../table/seats.js";
import { gettext } from "../text.js";
import { ReplayControls } from "./controls.js";
import { buildState, listMoves, matchAt, recordAt } from "./data.js";
import { createScoreboard, describeOutcome } from "./outcome.js";

/** @type {import("../table/types.js").MoveSender} */
const NO_CONNECTION = { pendingMove: null, move() {}, send: () => false, readOnly: true };

export class ReplayViewer extends EventTarget {
  /**
   * Return another position to put on the table at this ply, and the seat to show it from.
   * @type {(ply: number) => { ply: number, seat: number } | null}
   */
  substitute = () => null;
  #data;
  #game;
  #board;
  #playArea = find(document, ".play-area", HTMLElement);
  #seats = find(document, "table-seats", TableSeats);
  #hands = find(document, ".open-hands", HTMLElement);
  #caption = find(document, ".caption", HTMLElement);
  #moveList = find(document, "move-list", MoveList);
  #controls = find(document, "replay-controls", ReplayControls);
  #viewpoint = find(document, "[name=viewpoint]", HTMLSelectElement);
  #suggestButton = find(document, "[data-suggest]", HTMLButtonElement);
  #playOnButton = find(document, "[data-play-on]", HTMLButtonElement);
  /** The seat at the bottom. */
  #seat;
  #ply = 0;
  #moves;
  #last;
  #isSuggesting = false;

  /**
   * @param {import("./data.js").ReplayData} data
   * @param {import("../table/types.js").Game} game
   */
  constructor(data, game) {
    super();
    this.#data = data;
    this.#game = game;
    this.#seat = data.seat;
    this.#moves = listMoves(data);
    this.#last = this.#match(this.#moves.length);
    this.#board = game.createBoard(NO_CONNECTION);
    this.#playArea.dataset.layout = game.layout;
    this.#playArea.dataset.seats = String(data.players.length);
    this.#playArea.toggleAttribute("data-seated", true);
    this.#playArea.append(this.#board.element);
    // A click must not hand the arrow keys to the board or the hand. Tab still reaches them.
    this.#playArea.addEventListener("mousedown", (event) => event.preventDefault());
    this.#viewpoint.append(
      ...data.players.map((player, value) =>
        html("option", { value }, gettext("As %(name)s saw it", { name: displayName(player) })),
      ),
    );
    this.#viewpoint.addEventListener("change", () => {
      if (this.#viewpoint.value) this.#seat = Number(this.#viewpoint.value);
      this.#render();
    });
    this.#suggestButton.addEventListener("click", () => this.#suggestMove());
    this.#playOnButton.addEventListener("click", () => this.#openPlayOnDialog());
    this.#controls.addEventListener("seek", () => this.#onSeek());
    this.#showOutcome();
    this.#setUpMoveList();
    this.#setUpDialogs();
    onPreferenceChange(() => this.#render());
    this.#controls.start(data.record.moves.length);
  }

  get board() {
    return this.#board;
  }

  /**
   * Put this seat at the bottom, and show only the cards that it saw.
   * @param {number} seat
   */
  lookFrom(seat) {
    this.#viewpoint.value = String(seat);
    this.#viewpoint.dispatchEvent(new Event("change"));
  }

  #showOutcome() {
    const [game, last] = [this.#game, this.#last];
    find(document, "[data-outcome]", HTMLElement).textContent = describeOutcome(last, game);
    const scoreboard = find(document, ".scoreboard", HTMLElement);
    setChildren(scoreboard, createScoreboard(last, game, this.#data.stake));
  }

  #setUpMoveList() {
    this.#moveList.start(this.#board, (ply) => this.#controls.goTo(ply));
    const upright = matchMedia("(orientation: portrait)");
    const arrange = () => this.#moveList.classList.toggle("strip", upright.matches);
    arrange();
    upright.addEventListener("change", () => {
      arrange();
      this.#render();
    });
  }

  #setUpDialogs() {
    setUpDialogs();
    const shareDialog = getDialog("share");
    find(document, "[data-share]", HTMLElement).addEventListener("click", () => {
      this.#controls.pause();
      const link = find(shareDialog, ".share-link input", HTMLInputElement);
      link.value = link.defaultValue + this.#controls.fragment;
      shareDialog.showModal();
    });
    const level = createLevelSelect();
    level.name = "level";
    find(getDialog("play-on"), "[data-level]", HTMLElement).append(level);
  }

  #match(ply = this.#ply, seat = this.#seat) {
    return matchAt(this.#data, ply, seat);
  }

  /** Return the match without its ending: a player who resigned or timed out still had a move. */
  #position() {
    return matchAt({ ...this.#data, scores: null }, this.#ply, this.#seat);
  }

  #onSeek() {
    const isNext = this.#controls.ply === this.#ply + 1;
    this.#ply = this.#controls.ply;
    this.#render();
    const [earlier, match] = [this.#match(this.#ply - 1), this.#match()];
    const mover = match.players[earlier.turn ?? -1];
    const summary = mover && this.#game.recount(earlier, match);
    if (summary && isNext) playEffect(summary.effect);
    if (match.scores) {
      const explanation = html("span", {}, this.#game.explain(match, this.#data.stake));
      this.#setCaption(html("b", {}, describeOutcome(match, this.#game)), explanation);
    } else if (mover) {
      const move = this.#data.record.moves[earlier.ply] ?? "";
      const name = html("bdi", {}, displayName(mover));
      this.#setCaption(name, this.#board.describe(move, earlier.view));
    } else this.#setCaption(gettext("The match begins"));
    // The table and the list show a move, so only a screen reader needs its caption.
    this.#caption.classList.toggle("visually-hidden", !match.scores);
  }

  #render() {
    const { ply = this.#ply, seat: viewer = this.#seat } = this.substitute(this.#ply) ?? {};
    const [game, match] = [this.#game, this.#match(ply, viewer)];
    const state = buildState(this.#data, match, viewer);
    this.#seats.show(state, match, game, () => {});
    this.#board.show(state, match);
    this.#moveList.show(this.#last, this.#moves, this.#ply);
    this.#suggestButton.disabled = this.#playOnButton.disabled = this.#position().turn === null;
    const hands = match.players.map((_, seat) => this.#match(ply, seat).view.hand);
    const withHands = { ...match, view: { ...match.view, hands } };
    const showsAllHands = game.remains && !this.#viewpoint.value;
    this.#playArea.toggleAttribute("data-open-hands", Boolean(showsAllHands));
    renderIfChanged(this.#hands, [showsAllHands, hands, viewer, match.view.wild], () =>
      match.players.map((player, seat) => {
        if (!showsAllHands || seat === viewer) return null;
        const group = { role: "group", "aria-label": displayName(player) };
        const cards = game.remains?.(withHands, seat);
        return html("div", { ...group, "data-position": seatPosition(state, seat) }, cards);
      }),
    );
    this.dispatchEvent(new Event("render"));
  }

  /** @param {import("../dom.js").Child[]} children */
  #setCaption(...children) {
    this.#caption.classList.remove("visually-hidden");
    setChildren(this.#caption, children);
  }

  async #suggestMove() {
    const match = this.#position();
    const player = match.players[match.turn ?? -1];
    if (this.#isSuggesting || !player) return;
    this.#controls.pause();
    this.#setCaption(gettext("The computer is thinking…"));
    this.#isSuggesting = true;
    const record = recordAt(this.#data, match.ply);
    const { moves = [], plain, message } = await fetchSuggestions(record);
    this.#isSuggesting = false;
    if (match.ply !== this.#ply) return;
    const [best] = moves;
    if (!best) {
      this.#setCaption(message);
      return;
    }
    this.#setCaption(
      html("span", {}, gettext("Advice for %(name)s:", { name: displayName(player) })),
      html("b", { "data-suggested": best }, this.#board.describe(best, match.view)),
      plain && tag(gettext("Basic play")),
    );
    // A board clears the hint at the next move, but a hand would keep the cards selected.
    if (this.#game.layout === "cards") return;
    this.#board.receive({ type: "hint", moves: [best], match: match.id, epoch: 0, ply: match.ply });
  }

  #openPlayOnDialog() {
    this.#controls.pause();
    const [form, match] = [getDialog("play-on"), this.#position()];
    const defaultSeat = this.#game.layout === "cards" ? this.#seat : match.turn;
    const seats = match.players.map((player, value) =>
      html("option", { value, selected: value === defaultSeat }, displayName(player)),
    );
    find(form, "[name=seat]", HTMLSelectElement).replaceChildren(...seats);
    find(form, "[name=record]", HTMLInputElement).value = JSON.stringify(
      recordAt(this.#data, match.ply),
    );
    form.showModal();
  }
}

/**
 * @param {object} record
 * @returns {Promise<{ moves?: string[], plain?: boolean, message?: string }>}
 */
function fetchSuggestions(record) {
  return fetch("/api/suggestions", { method: "POST", body: JSON.stringify({ record }) })
    .then((response) => response.json())
    .catch(() => ({ message: gettext("Not sent. Try again when the connection is back.") }));
}
