/** `<table-controls>`: the buttons between matches. */

import { button, html, renderIfChanged } from "../dom.js";
import { createLevelSelect, displayName } from "../players.js";
import { QuickMatchControls } from "../quick_match/controls.js";
import { gettext } from "../text.js";
import { TournamentControls } from "./tournament.js";

export class TableControls extends HTMLElement {
  /** @type {QuickMatchControls | undefined} */
  #quickMatch;
  /** @type {TournamentControls | undefined} */
  #tournament;
  #levelSelect = createLevelSelect();
  #waitingFor = html("span", { class: "waiting-for", role: "status" });

  /**
   * @param {import("./types.js").State} state
   * @param {import("./connection.js").TableConnection} connection
   */
  show(state, connection) {
    if (state.series) {
      this.#tournament ??= new TournamentControls(this, connection);
      this.#tournament.show(state, state.series);
      return;
    }
    if (state.table.quick) this.#quickMatch ??= new QuickMatchControls(this, connection, state);
    if (this.#quickMatch?.show(state)) return;
    const me = state.seat === null ? null : state.seats[state.seat];
    const hasFreeSeat = state.seats.includes(null);
    const isAllHeld = state.seats.every((player, seat) => player || state.held?.includes(seat));
    const addComputer = () => connection.send({ type: "add_bot", level: this.#levelSelect.value });
    const readyLabel = state.phase === "finished" ? gettext("Play again") : gettext("I am ready");
    // Updated in place, because rendering the buttons again would swallow a tap on one.
    this.#waitingFor.textContent = waitingText(state);
    renderIfChanged(this, [me?.ready, hasFreeSeat, isAllHeld, state.creator, state.phase], () => [
      this.#waitingFor,
      state.creator &&
        !isAllHeld &&
        html(
          "span",
          { class: "button-group" },
          this.#levelSelect,
          button(gettext("Add a computer"), addComputer),
        ),
      me?.ready === false &&
        button(gettext("Stand up"), () => connection.send({ type: "stand" }), { class: "link" }),
      !me && hasFreeSeat && button(gettext("Sit down"), () => connection.send({ type: "sit" })),
      !me && !hasFreeSeat && html("span", {}, gettext("You are watching.")),
      me?.ready && button(gettext("Cancel ready"), () => connection.ready(false)),
      me?.ready === false && button(readyLabel, () => connection.ready(true), { class: "primary" }),
    ]);
  }
}

/**
 * Say whom the table is waiting for. A user who is not ready is only warned about their own seat.
 * @param {import("./types.js").State} state
 */
function waitingText({ seat, seats, waiting_for: awaited = [] }) {
  const me = seats[seat ?? -1];
  if (me && !me.ready) return me.freed_in ? gettext("Get ready to keep your seat") : "";
  const names = seats.flatMap((player, at) =>
    player && at !== seat && awaited.includes(at) ? displayName(player) : [],
  );
  return names.length ? gettext("Waiting for %(names)s", { names: names.join(", ") }) : "";
}

customElements.define("table-controls", TableControls);
