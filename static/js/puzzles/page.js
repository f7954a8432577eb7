/** The puzzle page: sends the solver's moves to be judged, and plays the replies one by one. */

import { csrfHeaders, find } from "../dom.js";
import { GAMES } from "../games/index.js";
import { onPreferenceChange } from "../preferences.js";
import { playEffect } from "../sound.js";
import { getDialog, setUpDialogs } from "../table/dialogs.js";
import { gettext } from "../text.js";
import { PuzzlePanel } from "./panel.js";
import { PuzzleTable } from "./table.js";

/** @typedef {import("./panel.js").Stage} Stage */

/**
 * @typedef {object} Line
 * @property {"unfinished" | "wrong" | "solved"} outcome
 * @property {string[]} moves every seat's
 * @property {{ turn: number | null, views: any[] }[]} steps
 * @property {number[] | null} scores
 * @property {import("./panel.js").Standing} standing
 * @property {string} [hint]
 */

/** @typedef {{ players: import("../players.js").Player[], seat: number, start: Line }} PuzzleData */

const REPLY_MS = 600;
const SOLUTION_MS = 900;
/** @type {Record<Line["outcome"], Stage>} */
const STAGES = { unfinished: "right", wrong: "wrong", solved: "solved" };

const root = find(document, "table-page", HTMLElement);

/** It is also the board's `MoveSender`, in place of a table's socket. */
class PuzzlePage {
  /** @type {string | null} */
  pendingMove = null;
  #data;
  #table;
  #panel;
  /** @type {Line} */
  #line;
  /** The solver's right moves, and how long the line was after the replies to them. */
  #progress = { moves: /** @type {string[]} */ ([]), ply: 0 };
  #ply = 0;
  /** Whether a request is under way, or its moves are being shown. */
  #isBusy = false;

  /**
   * @param {PuzzleData} data
   * @param {import("../table/types.js").Game} game
   */
  constructor(data, game) {
    this.#data = data;
    this.#line = data.start;
    this.#table = new PuzzleTable(game, data.players.length, this, (ply) => this.#seek(ply));
    this.#panel = new PuzzlePanel(data.start.standing, {
      hint: () => this.#showHint(),
      solution: () => this.#showSolution(),
      retry: () => this.#goBack(this.#progress),
      restart: () => this.#goBack({ moves: [], ply: 0 }),
    });
    setUpDialogs();
    for (const id of ["rules", "share"]) {
      find(root, `[data-opens=${id}]`, HTMLElement).onclick = () => getDialog(id).showModal();
    }
    onPreferenceChange(() => this.#render());
    this.#settle("start");
    // The moves are kept in the history entry, so that they survive Back and a reload.
    if (history.state?.moves?.length) this.#submit(history.state.moves, 0);
  }

  get readOnly() {
    const { outcome, moves } = this.#line;
    return outcome !== "unfinished" || this.#ply < moves.length;
  }

  /** @param {string} move */
  move(move) {
    if (this.#isBusy) return;
    this.pendingMove = move;
    this.#submit([...this.#progress.moves, move], REPLY_MS);
  }

  /** @param {{ type: string, move?: string }} command */
  send({ type, move }) {
    if (type !== "check") return false;
    post("check", { played: this.#line.moves, move })
      .then((check) => this.#table.board.receive({ ...check, type }))
      // Without a check, the cards can still be played.
      .catch(() => {});
    return true;
  }

  /**
   * @param {string[]} moves
   * @param {number} pauseMs
   */
  async #submit(moves, pauseMs) {
    const line = await this.#ask("moves", moves);
    if (!line) return;
    if (line.outcome !== "wrong") this.#remember({ moves, ply: line.moves.length });
    await this.#playOut(line, pauseMs);
    if (line.outcome === "solved" && pauseMs) playEffect("win");
    this.#settle(STAGES[line.outcome]);
  }

  async #showHint() {
    const line = await this.#ask("hint", this.#progress.moves);
    if (!line?.hint) return;
    [this.#line, this.#ply] = [line, line.moves.length];
    this.#settle("hinted");
    const frame = { moves: [line.hint], match: "replay", epoch: 0, ply: this.#ply };
    this.#table.board.receive({ type: "hint", ...frame });
  }

  async #showSolution() {
    const line = await this.#ask("solution", this.#progress.moves);
    if (!line) return;
    [this.#line, this.#ply] = [line, this.#progress.ply];
    this.#panel.show("shown", line.standing);
    this.#render();
    await pause(REPLY_MS);
    await this.#playOut(line, SOLUTION_MS);
    this.#settle("shown");
  }

  /** @param {{ moves: string[], ply: number }} progress */
  #goBack(progress) {
    if (this.#isBusy) return;
    const { ply } = progress;
    const [moves, steps] = [this.#line.moves.slice(0, ply), this.#line.steps.slice(0, ply + 1)];
    this.#line = { ...this.#line, outcome: "unfinished", moves, steps, scores: null };
    this.#ply = ply;
    this.#remember(progress);
    this.#settle("start");
    const input = root.querySelector("stone-board, card-hand [tabindex='0']");
    if (input instanceof HTMLElement) input.focus({ preventScroll: true });
  }

  /** @param {{ moves: string[], ply: number }} progress */
  #remember(progress) {
    this.#progress = progress;
    history.replaceState({ moves: progress.moves }, "");
  }

  /**
   * Return the server's line, and stay busy. Return null if busy already, or after an error.
   * @param {string} route
   * @param {string[]} moves
   * @returns {Promise<Line | null>}
   */
  async #ask(route, moves) {
    if (this.#isBusy) return null;
    this.#isBusy = true;
    try {
      return await post(route, { moves });
    } catch (error) {
      this.#isBusy = false;
      this.#panel.showError(/** @type {Error} */ (error).message);
      return null;
    } finally {
      this.pendingMove = null;
      if (!this.#isBusy) this.#render();
    }
  }

  /**
   * @param {Line} line
   * @param {number} pauseMs with none, go straight to the end
   */
  async #playOut(line, pauseMs) {
    this.#line = line;
    if (!pauseMs) this.#ply = line.moves.length;
    while (this.#ply < line.moves.length) {
      this.#ply += 1;
      this.#render();
      this.#table.announce(this.#replayData(), this.#ply);
      if (this.#ply < line.moves.length) await pause(pauseMs);
    }
  }

  /** @param {Stage} stage */
  #settle(stage) {
    this.#isBusy = false;
    this.#render();
    this.#panel.show(stage, this.#line.standing);
  }

  /** @param {number} ply */
  #seek(ply) {
    if (this.#isBusy) return;
    this.#ply = ply;
    this.#render();
  }

  #replayData() {
    const [{ players, seat }, { moves, steps, scores }] = [this.#data, this.#line];
    const record = { game: root.dataset.game ?? "", moves };
    return { record, steps, scores, ending: null, players, seat, stake: 0 };
  }

  #render() {
    root.toggleAttribute("data-busy", this.#isBusy);
    root.toggleAttribute("data-over", this.#line.outcome === "solved");
    this.#table.show(this.#replayData(), this.#ply, this.#isBusy ? this.#ply : Infinity);
  }
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Return the route's answer, or throw an error whose message is for people.
 * @param {string} route
 * @param {object} body
 */
async function post(route, body) {
  const request = { method: "POST", headers: csrfHeaders(), body: JSON.stringify(body) };
  const answer = await fetch(`${root.dataset.api}/${route}`, request)
    .then((response) => response.json())
    .catch(() => ({
      error: true,
      message: gettext("Not sent. Try again when the connection is back."),
    }));
  if (answer.error) throw new Error(answer.message);
  return answer;
}

/** @type {PuzzleData} */
const data = JSON.parse(find(document, "#puzzle", HTMLElement).textContent);
GAMES[root.dataset.game ?? ""]?.load().then(({ game }) => new PuzzlePage(data, game));
