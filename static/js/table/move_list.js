/** `<move-list>`: a match's moves in order. With the class `strip` it is one line. */

import { html } from "../dom.js";
import { displayName } from "../players.js";
import { gettext } from "../text.js";

/** @typedef {{ seat: number, move: string, stage?: string | null }} PlayedMove */

export class MoveList extends HTMLElement {
  #list = html("ol");
  /** @type {import("./types.js").Board | null} */
  #board = null;
  /** @type {((ply: number) => void) | undefined} */
  #onSeek;
  /** What each item was drawn from. @type {string[]} */
  #keys = [];
  #ply = -1;

  /**
   * @param {import("./types.js").Board} board
   * @param {(ply: number) => void} [onSeek] makes each move a button for the position after it
   */
  start(board, onSeek) {
    this.#board = board;
    this.#onSeek = onSeek;
    this.setAttribute("role", "group");
    this.setAttribute("aria-label", gettext("Moves"));
    this.#list.dataset.empty = gettext("No moves yet");
    // Without buttons, the keyboard could not scroll it.
    if (!onSeek) this.tabIndex = 0;
    this.append(this.#list);
    new ResizeObserver(() => this.#scrollToCurrent()).observe(this);
  }

  /**
   * @param {import("./types.js").Match} match at its latest position
   * @param {PlayedMove[]} moves
   * @param {number} ply how many of them the board shows
   */
  show(match, moves, ply) {
    const names = match.players.map(displayName);
    const keys = moves.map(({ seat, move }) => `${match.id} ${names[seat]} ${move}`);
    const changed = this.#keys.findIndex((key, index) => key !== keys[index]);
    if (changed < 0 && keys.length === this.#keys.length && ply === this.#ply) return;
    const hadFocus = this.#list.contains(document.activeElement);
    const kept = changed < 0 ? this.#keys.length : changed;
    for (const stale of [...this.#list.children].slice(kept)) stale.remove();
    this.#list.append(
      ...moves.slice(kept).map((played, at) => this.#createItem(match, moves, played, kept + at)),
    );
    [this.#keys, this.#ply] = [keys, ply];
    this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = this.#list.children[Math.max(ply, 1) - 1]?.firstElementChild;
    if (ply > 0) current?.setAttribute("aria-current", "step");
    if (current instanceof HTMLButtonElement) {
      // The whole list is one stop for the Tab key.
      this.#list.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
      current.tabIndex = 0;
      if (hadFocus) current.focus({ preventScroll: true });
    }
    this.#scrollToCurrent();
  }

  /**
   * @param {import("./types.js").Match} match
   * @param {PlayedMove[]} moves
   * @param {PlayedMove} played
   * @param {number} index
   */
  #createItem({ players, view }, moves, { seat, move, stage }, index) {
    const player = players[seat];
    const colour = this.#board?.moveColour?.(move, seat, view);
    // A pass is named after its stage, and after whether anyone had bid.
    const bid = Number(moves.slice(0, index).some((earlier) => earlier.move !== "pass"));
    const parts = [
      html("span", { class: "move-number" }, index + 1),
      colour && html("i", { class: `stone-icon ${colour}` }),
      html("bdi", { class: colour ? "visually-hidden" : null }, player && displayName(player)),
      html("span", { class: "move" }, this.#board?.describe(move, { ...view, stage, bid })),
    ];
    const onSeek = this.#onSeek;
    const entry = onSeek
      ? html("button", { class: "link", tabindex: -1, click: () => onSeek(index + 1) }, ...parts)
      : html("div", {}, ...parts);
    return html("li", { "data-colour": colour, "data-pass": move === "pass" }, entry);
  }

  /** Scroll the list alone. `scrollIntoView` would move the page as well. */
  #scrollToCurrent() {
    const item = this.#list.children[Math.max(this.#ply, 1) - 1];
    if (!(item instanceof HTMLElement)) return;
    this.scrollTo(
      item.offsetLeft + (item.offsetWidth - this.clientWidth) / 2,
      item.offsetTop + (item.offsetHeight - this.clientHeight) / 2,
    );
  }
}

customElements.define("move-list", MoveList);
