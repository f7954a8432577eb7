/** The moves of the match at a table, and at a board the steps back through its positions. */

import { button, find, html, svg } from "../dom.js";
import { gettext } from "../text.js";
import { MoveList } from "./move_list.js";

/** @typedef {import("./types.js").Match} Match */
/** @typedef {import("./move_list.js").PlayedMove} PlayedMove */
/** @typedef {{ match: string, epoch: number, start: number }} Answer */
/** @typedef {Answer & ({ type: "moves", moves: PlayedMove[] } | { type: "positions", views: any[] })} HistoryFrame */

/** The server sends ten positions at a time. People mostly step backwards. */
const POSITIONS_BEFORE = 7;
/** @type {[string, number, string, string][]} each button's key, plies, icon and label */
const STEPS = [
  ["Home", -Infinity, "M5 4v12M15 4l-6 6 6 6", gettext("To the start")],
  ["ArrowLeft", -1, "m13 4-6 6 6 6", gettext("Previous move")],
  ["ArrowRight", 1, "m7 4 6 6-6 6", gettext("Next move")],
  ["End", Infinity, "M15 4v12M5 4l6 6-6 6", gettext("To the latest move")],
];

export class MatchHistory {
  #connection;
  #board;
  #playArea;
  /** @type {MoveList[]} */
  #lists = [];
  /** @type {[HTMLElement, number][]} */
  #stepButtons = [];
  /** @type {import("./types.js").State | null} */
  #state = null;
  /** @type {PlayedMove[]} */
  #moves = [];
  /** The view after each number of moves, as far as it is known. @type {any[]} */
  #views = [];
  /** The ply on the board, or null for the live position. @type {number | null} */
  #pastPly = null;
  /** The questions sent since the last state. */
  #asked = new Set();

  /**
   * @param {import("./types.js").MoveSender} connection
   * @param {import("./types.js").Board} board
   * @param {HTMLElement} playArea
   */
  constructor(connection, board, playArea) {
    this.#connection = connection;
    this.#board = board;
    this.#playArea = playArea;
    this.#addList(find(document, ".side-column .moves", HTMLElement), "");
    if (!board.showPast) return;
    const strip = html("div", { class: "moves" });
    this.#addList(strip, "strip");
    board.element.append(strip);
  }

  /** @param {import("./types.js").State} state */
  show(state) {
    if (state === this.#state) return;
    const [earlier, match] = [this.#state?.match, state.match];
    this.#state = state;
    this.#asked.clear();
    if (!match) return;
    if (earlier?.id !== match.id || earlier.epoch !== match.epoch) {
      [this.#moves, this.#views, this.#pastPly] = [[], [], null];
    } else {
      const isNext = match.ply === earlier.ply + 1 && this.#moves.length === earlier.ply;
      const played = isNext && readMove(earlier, match);
      if (played) this.#moves.push(played);
      if (match.scores && !earlier.scores) this.#pastPly = null;
    }
    this.#render();
  }

  /** @param {HistoryFrame} frame */
  receive(frame) {
    const match = this.#state?.match;
    if (frame.match !== match?.id || frame.epoch !== match.epoch) return;
    if (frame.type === "positions") {
      for (const [at, view] of frame.views.entries()) this.#views[frame.start + at] = view;
    } else if (frame.start <= this.#moves.length) {
      this.#moves = [...this.#moves.slice(0, frame.start), ...frame.moves];
    }
    this.#render();
  }

  /**
   * @param {HTMLElement} box
   * @param {string} className
   */
  #addList(box, className) {
    const list = new MoveList();
    list.className = className;
    list.start(this.#board, this.#board.showPast && ((ply) => this.#seek(ply)));
    this.#lists.push(list);
    box.append(list);
    // A hidden list asks the server for nothing, so it catches up when it appears.
    new ResizeObserver(() => this.#renderLists()).observe(list);
    if (!this.#board.showPast) return;
    for (const [key, plies, d, label] of STEPS) {
      const icon = svg("svg", { class: "icon", "aria-hidden": "true" }, svg("path", { d }));
      const attributes = { "aria-label": label, title: label, "data-repeatable": true };
      const step = button(icon, () => this.#step(plies), { ...attributes, "data-step": key });
      this.#stepButtons.push([step, plies]);
      box.append(step);
    }
    box.addEventListener("keydown", (event) => {
      const plies = STEPS.find(([key]) => key === event.key)?.[1];
      if (!plies || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.#step(plies);
    });
  }

  /** @param {number} plies */
  #step(plies) {
    this.#seek((this.#pastPly ?? this.#state?.match?.ply ?? 0) + plies);
  }

  /** @param {number} ply */
  #seek(ply) {
    const [wanted, latest] = [Math.max(0, ply), this.#state?.match?.ply ?? 0];
    this.#pastPly = wanted < latest ? wanted : null;
    this.#render();
  }

  #render() {
    const ply = this.#pastPly;
    this.#playArea.toggleAttribute("data-past", ply !== null);
    const leave = () => this.#seek(Infinity);
    this.#board.showPast?.(ply === null ? null : { ply, view: this.#views[ply], leave });
    // The position before it too, so that the next step back needs no wait.
    if (ply !== null && !(this.#views[ply] && this.#views[Math.max(0, ply - 1)])) {
      this.#ask("positions", Math.max(0, ply - POSITIONS_BEFORE));
    }
    this.#renderLists();
  }

  #renderLists() {
    const match = this.#state?.match;
    const [ply, latest] = [this.#pastPly ?? match?.ply ?? 0, match?.ply ?? 0];
    for (const [step, plies] of this.#stepButtons) {
      // Not `disabled`, which would drop the keyboard's focus.
      step.setAttribute("aria-disabled", String(ply === (plies < 0 ? 0 : latest)));
    }
    if (!match) return;
    for (const list of this.#lists.filter((each) => each.getClientRects().length > 0)) {
      if (this.#moves.length < latest) this.#ask("moves", this.#moves.length);
      list.show(match, this.#moves, ply);
    }
  }

  /**
   * @param {HistoryFrame["type"]} type
   * @param {number} start
   */
  #ask(type, start) {
    if (this.#asked.has(`${type} ${start}`)) return;
    this.#asked.add(`${type} ${start}`);
    this.#connection.send({ type, start });
  }
}

/**
 * Return the one move between two states, or null if their views do not show it.
 * @param {Match} earlier
 * @param {Match} match
 * @returns {PlayedMove | null}
 */
function readMove({ turn: seat, view: before }, { view }) {
  if (seat === null) return null;
  const move = view.latest?.[seat]?.move ?? (view.last !== before.last && view.last);
  return move ? { seat, move, stage: before.stage } : null;
}
