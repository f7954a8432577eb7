/** What a tournament's table adds to the page: where the round stands, and the way on from it. */

import { button, find, html, renderIfChanged } from "../dom.js";
import { displayName } from "../players.js";
import { formatDuration, gettext } from "../text.js";

/** @typedef {import("./types.js").State} State */
/** @typedef {import("./types.js").Series} Series */

/**
 * Say which deal is being played or was just played, or nothing if the table has only one.
 * @param {State} state
 */
export function describeDeal({ table, series, phase }) {
  const count = table.tournament?.matches ?? 1;
  if (!series || count === 1) return "";
  const number = Math.max(1, series.played + Number(phase === "playing"));
  return gettext("Deal %(number)s of %(count)s", { number, count });
}

/**
 * Say why a table ended before its last result, or nothing if it did not.
 * @param {State} state
 * @param {Series} series
 */
function describeEarlyEnd({ seat, seats, match }, { stopped, absent, over }) {
  if (stopped) return gettext("This table was ended early.");
  if (!over || match) return "";
  const winner = seats.find((_, at) => !absent.includes(at));
  if (!winner) return gettext("Neither player came in time, so both forfeit.");
  if (seat === null) return gettext("%(name)s wins by forfeit.", { name: displayName(winner) });
  return absent.includes(seat)
    ? gettext("You missed the start, so this game is forfeit.")
    : gettext("Your opponent did not come. You win by forfeit.");
}

/** Shows a tournament's progress in the top bar, the waiting room and the table's controls. */
export class TournamentControls {
  #container;
  #connection;
  #deal = find(document, "[data-deal-number]", HTMLElement);
  #notice = find(document, "waiting-room [role=status]", HTMLElement);
  #countdown = find(document, "waiting-room [role=timer]", HTMLElement);
  #status = html("span", { class: "waiting-for" });
  /** @type {State | null} */
  #state = null;
  #arrivedAt = 0;

  /**
   * @param {HTMLElement} container
   * @param {import("./connection.js").TableConnection} connection
   */
  constructor(container, connection) {
    this.#container = container;
    this.#connection = connection;
    setInterval(() => this.#updateCountdown(), 250);
  }

  /**
   * @param {State} state
   * @param {Series} series
   */
  show(state, series) {
    // A frame's times count from its arrival.
    if (state !== this.#state) this.#arrivedAt = performance.now();
    this.#state = state;
    const me = state.seats[state.seat ?? -1];
    const earlyEnd = describeEarlyEnd(state, series);
    const notice = earlyEnd || gettext("Play starts when all are ready, or in");
    this.#deal.textContent = describeDeal(state);
    renderIfChanged(this.#notice, notice, () => [notice]);
    this.#status.textContent = state.match ? earlyEnd : "";
    this.#updateCountdown();
    const href = state.table.tournament?.url;
    renderIfChanged(this.#container, [series.over, me?.ready], () => [
      this.#status,
      series.over &&
        html("a", { class: "button primary", href }, gettext("Back to the tournament")),
      !series.over &&
        me?.ready === false &&
        button(gettext("I am ready"), () => this.#connection.ready(true), { class: "primary" }),
      !series.over && me?.ready && html("span", {}, gettext("Waiting for the others")),
      !series.over && !me && html("span", {}, gettext("You are watching.")),
    ]);
  }

  #updateCountdown() {
    const startsIn = this.#state?.series?.starts_in ?? null;
    this.#countdown.hidden = startsIn === null;
    if (startsIn === null) return;
    const left = Math.max(0, startsIn - (performance.now() - this.#arrivedAt) / 1000);
    const [node, text] = this.#state?.match
      ? [this.#status, gettext("Next deal in %(seconds)s s", { seconds: Math.ceil(left) })]
      : [this.#countdown, formatDuration(left)];
    if (node.textContent !== text) node.textContent = text;
  }
}
