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
   * Invite someone to an empty seat. The creator may choose a computer instead.
   * @param {import("./types.js").State} state
   * @param {number} seat
   */
  offerSeat(state, seat) {
    this.#seat = seat;
    if (state.creator) this.#dialog.showModal();
    else invite();
  }

  /** @param {import("./types.js").State} state */
  show(state) {
    this.hidden = state.match !== null;
    if (state.seats[this.#seat]) this.#dialog.close();
  }
}

customElements.define("waiting-room", WaitingRoom);
