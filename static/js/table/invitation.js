/** `<waiting-room>`, and the other ways to fill a table's empty seats. */

import { button, find, setChildren } from "../dom.js";
import { LEVEL_NAMES } from "../players.js";
import { getDialog } from "./dialogs.js";

/** Send the invitation through the device's share sheet. Without one, show it and copy it. */
async function invite() {
  const dialog = getDialog("invite");
  const { text, url } = find(dialog, "[data-url]", HTMLElement).dataset;
  const isLocked = dialog.closest("[data-locked]") !== null;
  if (navigator.share && !isLocked) {
    try {
      return await navigator.share({ text: text ?? "", url: url ?? "" });
    } catch (error) {
      // The user closed the share sheet, or it is still open.
      if (["AbortError", "InvalidStateError"].includes(Object(error).name)) return;
    }
  }
  if (!dialog.open) dialog.showModal();
  if (!isLocked) find(dialog, "[data-copy]", HTMLElement).click();
}

/** @param {(friends: typeof import("../friends/table.js")) => unknown} use */
function withFriends(use) {
  import("../friends/table.js").then(use, () => dispatchEvent(new Event("serverchange")));
}

/** @param {import("./types.js").Player[]} players */
export function offerFriendship(players) {
  const dialog = getDialog("players");
  find(dialog, ".list", HTMLElement).replaceChildren();
  dialog.showModal();
  withFriends((friends) => friends.showPlayers(players));
}

export class WaitingRoom extends HTMLElement {
  #dialog = getDialog("empty-seat");
  #seat = 0;

  /** @param {import("./connection.js").TableConnection} connection */
  start(connection) {
    for (const each of document.querySelectorAll("[data-invite]")) {
      each.addEventListener("click", () => {
        this.#dialog.close();
        invite();
      });
    }
    find(getDialog("invite"), "[data-invite]", HTMLElement).hidden = !navigator.share;
    /** @param {string} level */
    const addComputer = (level) => connection.send({ type: "add_bot", level, seat: this.#seat });
    setChildren(
      find(this.#dialog, ".button-row", HTMLElement),
      Object.entries(LEVEL_NAMES).map(([level, name]) => button(name, () => addComputer(level))),
    );
  }

  /**
   * Offer an empty seat to a friend, or by a link. The creator may choose a computer instead.
   * @param {import("./types.js").State} state
   * @param {number} seat
   */
  offerSeat(state, seat) {
    this.#seat = seat;
    if (!state.creator && state.seat === null) {
      invite();
      return;
    }
    find(this.#dialog, ".computers", HTMLElement).hidden = !state.creator;
    find(this.#dialog, ".list", HTMLElement).replaceChildren();
    this.#dialog.showModal();
    if (state.seat !== null && !state.table.quick)
      withFriends((friends) => friends.showContacts(state, seat));
  }

  /** @param {import("./types.js").State} state */
  show(state) {
    this.hidden = state.match !== null;
    if (state.seats[this.#seat]) this.#dialog.close();
  }
}

customElements.define("waiting-room", WaitingRoom);
