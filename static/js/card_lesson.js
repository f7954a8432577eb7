/** A card game's lesson, on the ordinary table. Each step accepts the one move that it teaches. */

import { find, html, setChildren } from "./dom.js";
import { GAMES } from "./games/index.js";
import { displayName } from "./players.js";
import { onPreferenceChange } from "./preferences.js";
import { buildState, matchAt } from "./replay/data.js";
import { playEffect } from "./sound.js";
import { TableSeats } from "./table/seats.js";
import { gettext } from "./text.js";

/** @typedef {import("./lesson.js").Step} Step */

const REPLY_MS = 800;

const root = find(document, "table-page", HTMLElement);
/** @type {Step[]} */
const steps = JSON.parse(find(document, "#steps", HTMLElement).textContent);
/** @type {import("./players.js").Player[]} */
const players = JSON.parse(find(document, "#players", HTMLElement).textContent);

/** It is also the board's `MoveSender`, in place of a table's socket. */
class CardLesson {
  #game;
  #board;
  /** The step is kept in the history entry, so that it survives Back and a reload. */
  #index = steps[history.state?.step] ? Number(history.state.step) : 0;
  /** How many of the step's moves have been shown. */
  #shown = 0;

  /** @param {import("./table/types.js").Game} game */
  constructor(game) {
    this.#game = game;
    this.#board = game.createBoard(this);
    const playArea = find(root, ".play-area", HTMLElement);
    Object.assign(playArea.dataset, { layout: game.layout, seats: players.length, seated: "" });
    playArea.append(this.#board.element);
    onPreferenceChange(() => this.#render());
    this.#startStep();
  }

  /** The buttons are disabled while a move and its replies are shown. */
  get pendingMove() {
    return this.#shown > 0 ? this.#step.move : null;
  }

  get #step() {
    return /** @type {Step} */ (steps[this.#index]);
  }

  /** @param {string} move */
  move(move) {
    if (this.pendingMove) return;
    /** @param {string} other */
    const isSame = (other) => other.split(" ").sort().join() === move.split(" ").sort().join();
    if (isSame(this.#step.move)) this.#playOut();
    else if (this.#step.losing.some(isSame)) this.#say(gettext("That move loses. Try again."));
    else this.#say(gettext("Try another move, or tap Hint."));
  }

  /** @param {{ type: string, move?: string }} command */
  send({ type, move = "" }) {
    const index = this.#index;
    if (type === "hint") {
      const { id, epoch, ply } = this.#buildFrames(0).match;
      this.#board.receive({ type, moves: [this.#step.move], match: id, epoch, ply });
    } else if (type === "check") {
      fetch(`${index}/check?${new URLSearchParams({ move })}`)
        .then((response) => response.json())
        .then((check) => index === this.#index && this.#board.receive({ ...check, type }))
        // Without a check, the cards can still be played.
        .catch(() => {});
    }
    return true;
  }

  async #playOut() {
    const hadFocus = this.#board.element.contains(document.activeElement);
    history.replaceState({ step: this.#index + 1 }, "");
    this.#say("");
    while (this.#shown < this.#step.positions.length - 1) {
      const earlier = this.#buildFrames(this.#shown).match;
      this.#shown += 1;
      this.#render();
      const { words, effect } = this.#game.recount(earlier, this.#buildFrames(this.#shown).match);
      const mover = players[earlier.turn ?? 0];
      playEffect(effect);
      find(root, ".announcer", HTMLElement).textContent =
        `${mover && displayName(mover)}: ${words}`;
      await new Promise((resolve) => setTimeout(resolve, REPLY_MS));
    }
    if (this.#step.positions[this.#shown]?.turn === null) playEffect("win");
    this.#index += 1;
    this.#shown = 0;
    this.#startStep();
    const next = root.querySelector("form:not([hidden]) button, card-hand [tabindex='0']");
    if (hadFocus && next instanceof HTMLElement) next.focus({ preventScroll: true });
  }

  #startStep() {
    find(root, "progress", HTMLProgressElement).value = this.#index + 1;
    find(root, "form", HTMLFormElement).hidden = this.#index < steps.length - 1;
    this.#say("");
    this.#render();
  }

  /** @param {string} correction */
  #say(correction) {
    const words = [this.#step.words, correction && " ", correction && html("b", {}, correction)];
    setChildren(find(root, ".lesson-panel p", HTMLElement), words);
  }

  /** @param {number} shown */
  #buildFrames(shown) {
    const record = { game: root.dataset.game ?? "", moves: [] };
    const result = { scores: null, ending: null, stake: 0 };
    const data = { record, steps: this.#step.positions, players, seat: 0, ...result };
    // The board redraws only for a new ply, so plies are counted over the whole lesson.
    const before = steps.slice(0, this.#index).flatMap((step) => step.positions).length;
    const match = { ...matchAt(data, shown, 0), ply: before + shown };
    return { match, state: buildState(data, match, 0) };
  }

  #render() {
    const { state, match } = this.#buildFrames(this.#shown);
    find(root, "table-seats", TableSeats).show(state, match, this.#game, () => {});
    this.#board.show(state, match);
    // The lesson teaches counting, so it shows the counter whatever the user's setting.
    find(root, ".card-counter", HTMLElement).hidden = false;
  }
}

GAMES[root.dataset.game ?? ""]?.load().then(({ game }) => new CardLesson(game));
