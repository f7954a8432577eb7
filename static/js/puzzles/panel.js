/** The words and buttons beside a puzzle, and the ratings above it. */

import { find, html, setChildren } from "../dom.js";
import { capitalize, gettext } from "../text.js";

/** @typedef {{ puzzle_rating: number, solved: boolean | null, streak: number, rating: number | null, change: number | null, run: number }} Standing */
/** @typedef {"start" | "right" | "hinted" | "wrong" | "solved" | "shown"} Stage */

/** @type {Record<Stage, string[]>} */
const ACTIONS = {
  start: ["hint", "solution"],
  right: ["hint", "solution"],
  hinted: ["hint", "solution"],
  wrong: ["retry", "solution"],
  solved: ["restart", "join", "next"],
  shown: ["restart", "join", "next"],
};

export class PuzzlePanel {
  #verdict = find(document, ".verdict", HTMLElement);
  #goal = find(document, "[data-goal]", HTMLElement);
  #feedback = find(document, "[data-feedback]", HTMLElement);
  #buttons = [...document.querySelectorAll("[data-action]")];
  /** Whether the first attempt was made before this page was opened. */
  #isRepeat;

  /**
   * @param {Standing} standing
   * @param {Record<string, () => void>} actions
   */
  constructor(standing, actions) {
    this.#isRepeat = standing.solved !== null;
    for (const [name, run] of Object.entries(actions)) {
      find(document, `[data-action=${name}]`, HTMLElement).addEventListener("click", run);
    }
  }

  /**
   * @param {Stage} stage
   * @param {Standing} standing
   */
  show(stage, standing) {
    const [headline, detail] = describeStage(stage, standing, this.#isRepeat);
    this.#say(stage, headline, detail);
    const hadFocus = this.#buttons.includes(/** @type {Element} */ (document.activeElement));
    // A puzzle can be left for the next one once it has been rated.
    const actions = [...ACTIONS[stage], standing.solved !== null && "next"];
    for (const button of this.#buttons) {
      const name = button.getAttribute("data-action") ?? "";
      button.toggleAttribute("hidden", !actions.includes(name));
      if (name === "next") button.classList.toggle("primary", ACTIONS[stage].includes(name));
    }
    const main = document.querySelector("[data-action].primary:not([hidden])");
    if (main instanceof HTMLElement && (hadFocus || document.activeElement === document.body)) {
      main.focus({ preventScroll: true });
    }
    const terms = describeRatings(standing, this.#isRepeat).map((term) => html("span", {}, term));
    setChildren(find(document, ".table-terms", HTMLElement), terms);
  }

  /** @param {string} message */
  showError(message) {
    this.#say("error", "", capitalize(message));
  }

  /**
   * @param {string} stage
   * @param {string} headline
   * @param {string} detail without one, the goal is shown
   */
  #say(stage, headline, detail) {
    this.#verdict.dataset.stage = stage;
    this.#goal.hidden = Boolean(detail);
    this.#feedback.hidden = !detail;
    setChildren(this.#feedback, [html("b", {}, headline), " ", detail]);
  }
}

/**
 * @param {Stage} stage
 * @param {Standing} standing
 * @param {boolean} isRepeat
 * @returns {[string, string]}
 */
function describeStage(stage, { solved, run, streak }, isRepeat) {
  const isFirst = solved && !isRepeat;
  const notes = [
    isFirst
      ? gettext("You found it at the first attempt.")
      : gettext("Only a first attempt is rated."),
    isFirst && run > 1 && gettext("Solved in a row: %(count)s.", { count: run }),
    streak > 0 && gettext("Daily puzzles in a row: %(count)s.", { count: streak }),
  ];
  /** @type {Record<Stage, [string, string]>} */
  const texts = {
    start: ["", ""],
    right: [`✓ ${gettext("That keeps the win.")}`, gettext("Find the next move.")],
    hinted: [gettext("Hint"), gettext("This move keeps the win.")],
    wrong: [`✗ ${gettext("That lets the win go.")}`, gettext("See the reply.")],
    solved: [`✓ ${gettext("Solved!")}`, notes.filter(Boolean).join(" ")],
    shown: [gettext("Solution"), gettext("Choose a move in the list to see it again.")],
  };
  return texts[stage];
}

/**
 * @param {Standing} standing
 * @param {boolean} isRepeat
 */
function describeRatings({ puzzle_rating, rating, change }, isRepeat) {
  const difficulty = gettext("Difficulty %(rating)s", { rating: puzzle_rating });
  if (rating === null) return [difficulty];
  const gain = change === null || isRepeat ? "" : ` (${change < 0 ? "−" : "+"}${Math.abs(change)})`;
  return [difficulty, gettext("Your rating %(rating)s", { rating }) + gain];
}
