/** `<table-controls>`: the buttons between matches. */

import { html, redraw } from "../dom.js";
import { gettext } from "../words.js";

const PATIENCE_MS = 8000;

export class TableControls extends HTMLElement {
  #impatientAt = performance.now() + PATIENCE_MS;
  #timer = 0;

  /**
   * @param {import("./types.js").State} state
   * @param {import("./line.js").Line} line
   */
  show(state, line) {
    const me = state.seat === null ? null : state.seats[state.seat];
    const hasRoom = state.seats.includes(null);
    /**
     * @param {string} label
     * @param {string} type
     */
    const command = (label, type) => html("button", { click: () => line.send({ type }) }, label);
    const wait = this.#impatientAt - performance.now();
    clearTimeout(this.#timer);
    if (state.table.quick && state.phase === "waiting" && me?.ready && hasRoom) {
      if (wait > 0) this.#timer = setTimeout(() => this.show(state, line), wait);
      const empty = state.seats.filter((sitter) => !sitter).length;
      const fill = () => Array.from({ length: empty }, () => line.send({ type: "add_bot" }));
      redraw(this, [empty, wait > 0], () => [
        html("span", { class: "seeking", role: "status" }, gettext("Looking for players…")),
        wait <= 0 &&
          html("button", { class: "primary", click: fill }, gettext("Start with the computer")),
      ]);
      return;
    }
    redraw(this, [me?.ready, hasRoom, state.creator, state.phase], () => [
      me && !me.ready && command(gettext("Stand up"), "stand"),
      state.creator && hasRoom && command(gettext("Add a computer"), "add_bot"),
      !me && hasRoom && command(gettext("Sit down"), "sit"),
      !me && !hasRoom && html("span", {}, gettext("You are watching.")),
      me?.ready && html("button", { click: () => line.ready(false) }, gettext("Cancel ready")),
      me?.ready === false &&
        html(
          "button",
          { class: "primary", click: () => line.ready(true) },
          state.phase === "finished" ? gettext("Play again") : gettext("I am ready"),
        ),
    ]);
  }
}

customElements.define("table-controls", TableControls);
