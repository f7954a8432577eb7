/** "Try again": the positions of one seat's mistakes, one after another, to be played anew. */

import { find, html, setChildren } from "../dom.js";
import { onPreferenceChange } from "../preferences.js";
import { buildState, loadReplay, matchAt } from "../replay/data.js";
import { playEffect } from "../sound.js";
import { TableSeats } from "../table/seats.js";
import { capitalize, gettext } from "../text.js";
import { createBadge, listMarked } from "./data.js";
import { MoveDrawing } from "./drawing.js";

/** @typedef {import("../table/types.js").Match} Match */
/** @typedef {import("../table/types.js").CheckFrame & { verdict: "good" | "same" | "other" | null, turn: number | null, view: any }} Retry */

class RetryPage {
  #data;
  #game;
  #board;
  #drawing;
  /** @type {import("./data.js").MoveReview[]} */
  #moves = JSON.parse(find(document, "#review", HTMLElement).textContent).moves;
  #plies;
  #index = 0;
  #page = find(document, "table-page", HTMLElement);
  #seats = find(document, "table-seats", TableSeats);
  #status = find(document, ".retry-panel p", HTMLElement);
  #answerButton = find(document, "[data-answer]", HTMLElement);
  #nextButton = find(document, "[data-next]", HTMLElement);
  #finishLink = find(document, "[data-finish]", HTMLElement);
  /** The answer to the good move, once it is found. @type {Retry | null} */
  #solved = null;
  /** @type {Omit<import("../table/types.js").MoveSender, "pendingMove"> & { pendingMove: string | null }} */
  #sender = {
    pendingMove: null,
    move: (move) => this.#play(move),
    send: (command) => {
      if (command.type === "check") this.#check(String(command.move));
      return true;
    },
  };

  /**
   * @param {import("../replay/data.js").ReplayData} data
   * @param {import("../table/types.js").Game} game
   */
  constructor(data, game) {
    this.#data = data;
    this.#game = game;
    this.#plies = listMarked(this.#moves, data.seat);
    this.#board = game.createBoard(this.#sender);
    const playArea = find(document, ".play-area", HTMLElement);
    Object.assign(playArea.dataset, {
      layout: game.layout,
      seats: data.players.length,
      seated: "",
    });
    playArea.append(this.#board.element);
    this.#drawing = new MoveDrawing(this.#board);
    this.#answerButton.addEventListener("click", () => this.#showAnswer());
    this.#nextButton.addEventListener("click", () => this.#start(this.#index + 1));
    onPreferenceChange(() => this.#render());
    const asked = Number.parseInt(location.hash.slice(1), 10) - 1;
    this.#start(asked in this.#plies ? asked : 0);
  }

  get #ply() {
    return this.#plies[this.#index] ?? 0;
  }

  /** A rated match has no Hint button. Each exercise has its own id, which clears the hand. */
  get #position() {
    const match = matchAt({ ...this.#data, scores: null }, this.#ply, this.#data.seat);
    return { ...match, id: String(this.#index), rated: true };
  }

  /** @param {number} index */
  #start(index) {
    const hadFocus = document.activeElement === this.#nextButton;
    [this.#index, this.#solved] = [index, null];
    history.replaceState(null, "", `#${index + 1}`);
    find(document, "[data-count]", HTMLElement).textContent = `${index + 1}/${this.#plies.length}`;
    this.#drawing.show(null, null);
    this.#setOver(false);
    const { move = "", mark } = this.#moves[this.#ply] ?? {};
    const played = html(
      "span",
      { class: "played" },
      this.#board.describe(move, this.#position.view),
    );
    this.#say("", gettext("Improve on:"), played, mark && createBadge(mark));
    if (hadFocus) this.#answerButton.focus();
  }

  /** @param {boolean} isOver */
  #setOver(isOver) {
    const isLast = this.#index === this.#plies.length - 1;
    this.#sender.readOnly = this.#answerButton.hidden = isOver;
    this.#nextButton.hidden = !isOver || isLast;
    this.#finishLink.hidden = !isOver || !isLast;
    this.#render();
    if (isOver) (isLast ? this.#finishLink : this.#nextButton).focus();
  }

  #render() {
    /** @type {Match} */
    let match = this.#position;
    if (this.#solved) {
      match = { ...match, ply: match.ply + 1, turn: this.#solved.turn, view: this.#solved.view };
    }
    const state = buildState(this.#data, match, this.#data.seat);
    this.#seats.show(state, match, this.#game, () => {});
    this.#board.show(state, match);
  }

  /**
   * @param {"" | "gain" | "loss"} tone
   * @param {string} headline
   * @param {import("../dom.js").Child[]} details
   */
  #say(tone, headline, ...details) {
    setChildren(this.#status, [html("b", { class: tone }, headline), " ", ...details]);
  }

  #showAnswer() {
    const review = this.#moves[this.#ply];
    if (!review?.mark) return;
    const { view } = this.#position;
    this.#setOver(true);
    // The stone that was played is not on this board, so only the better move is drawn there.
    this.#drawing.show(
      { ...review, mark: review.mark, move: this.#game.layout === "cards" ? review.move : "" },
      view,
    );
    const better = html("span", { class: "played" }, this.#board.describe(review.best, view));
    this.#say("", gettext("Better:"), better, this.#createReason());
  }

  #createReason() {
    const reason = this.#moves[this.#ply]?.reason;
    return reason && html("small", {}, gettext("In the match: %(reason)s", { reason }));
  }

  /** @param {string} move */
  async #check(move) {
    const retry = await this.#ask(move);
    if (retry) this.#board.receive({ ...retry, type: "check" });
  }

  /** @param {string} move */
  async #play(move) {
    if (this.#sender.pendingMove) return;
    this.#sender.pendingMove = move;
    const retry = await this.#ask(move);
    this.#sender.pendingMove = null;
    if (retry?.verdict === "good") {
      this.#solved = retry;
      playEffect(
        this.#game.recount(this.#position, { ...this.#position, view: retry.view }).effect,
      );
      this.#say("gain", gettext("That is better."), this.#createReason());
      this.#setOver(true);
      return;
    }
    if (retry) this.#say("loss", describeMiss(retry));
    this.#render();
  }

  /**
   * Return the server's opinion of a move, or null if it failed or the exercise is over by now.
   * @param {string} move
   * @returns {Promise<Retry | null>}
   */
  async #ask(move) {
    const ply = this.#ply;
    const url = `${this.#page.dataset.api}/moves/${ply}?${new URLSearchParams({ move })}`;
    const answer = await fetch(url)
      .then((response) => response.json())
      .catch(() => ({ message: gettext("Not sent. Try again when the connection is back.") }));
    if (ply !== this.#ply || this.#sender.readOnly) return null;
    if (!answer.message) return answer;
    this.#say("loss", answer.message);
    return null;
  }
}

/** @param {Retry} retry */
function describeMiss({ verdict, reason }) {
  if (verdict === "same") return gettext("That is the move that was played. Try another.");
  return capitalize(reason ?? gettext("The review did not pick that one. Try another."));
}

loadReplay((data, game) => new RetryPage(data, game));
