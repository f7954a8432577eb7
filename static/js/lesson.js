/** A board game's lesson: a series of positions, each of which accepts the one move that it teaches. */

import { StoneBoard } from "./boards/stone_board.js";
import { find } from "./dom.js";
import { GAMES } from "./games/index.js";
import { playEffect } from "./sound.js";
import { gettext } from "./text.js";

/**
 * @typedef {object} Step
 * @property {string} words
 * @property {string} move the learner's, or else empty
 * @property {string[]} losing
 * @property {{ turn: number | null, views: any[] }[]} positions before each move, and after the last
 */

const root = find(document, ".lesson", HTMLElement);
const instruction = find(root, "[role=status]", HTMLElement);
const nextButton = find(root, "[data-next]", HTMLButtonElement);
const finishForm = find(root, "form", HTMLFormElement);
/** @type {Step[]} */
const steps = JSON.parse(find(root, "#steps", HTMLElement).textContent);

/** @param {Step} step */
function getView(step) {
  return step.positions[0]?.views[0];
}

/** @param {import("./boards/board.js").StoneTableOptions} boardOptions */
function startLesson(boardOptions) {
  // The step is kept in the history entry, so that it survives Back and a reload.
  let index = steps[history.state?.step] ? Number(history.state.step) : 0;
  /** @type {string | null} */
  let selected = null;

  const board = new StoneBoard(boardOptions.grid, (point) => {
    const step = steps[index];
    if (!step?.move) return;
    const move = boardOptions.move(getView(step), point, selected);
    selected = move ? null : point;
    if (move === step.move) {
      playEffect(move.startsWith("x") ? "capture" : "stone");
      advance();
    }
    render();
    if (!move || move === step.move) return;
    const correction = step.losing.includes(move)
      ? gettext("That move loses. Try again.")
      : gettext("Follow the green ring.");
    instruction.append(` ${correction}`);
  });

  function advance() {
    index += 1;
    history.replaceState({ step: index }, "");
  }

  function render() {
    const step = steps[index];
    if (!step) return;
    const rings = (step.move.match(/[a-o]\d+/g) ?? []).map((point) =>
      boardOptions.grid.disc(point, "hint"),
    );
    board.show([...boardOptions.marks(getView(step), selected), ...rings], (point) =>
      step.move && boardOptions.places(getView(step), point) ? getView(step).colour : null,
    );
    instruction.textContent = step.words;
    finishForm.hidden = index < steps.length - 1;
    nextButton.hidden = Boolean(step.move) || !finishForm.hidden;
    find(root, "progress", HTMLProgressElement).value = index + 1;
  }

  nextButton.addEventListener("click", () => {
    advance();
    render();
    board.focus({ preventScroll: true });
  });
  instruction.after(board);
  render();
}

GAMES[root.dataset.game ?? ""]
  ?.load()
  .then(({ boardOptions }) => boardOptions && startLesson(boardOptions));
