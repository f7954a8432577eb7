/** `<table-settings>`: what the creator may change while the table is open. */

import { find } from "../dom.js";

export class TableSettings extends HTMLElement {
  #cap = find(this, "[name=max_watchers]", HTMLInputElement);
  #locked = find(this, "[name=locked]", HTMLInputElement);

  /** @param {import("./line.js").Line} line */
  start(line) {
    this.#locked.addEventListener("change", () => {
      line.send({ type: "configure", locked: this.#locked.checked });
    });
    this.#cap.addEventListener("change", () => {
      if (!this.#cap.reportValidity()) return;
      line.send({
        type: "configure",
        max_watchers: this.#cap.value ? this.#cap.valueAsNumber : null,
      });
    });
  }

  /** @param {import("./types.js").State} state */
  show(state) {
    this.hidden = !state.creator;
    this.#locked.checked = state.table.locked;
    if (document.activeElement !== this.#cap)
      this.#cap.value = String(state.table.max_watchers ?? "");
  }
}

customElements.define("table-settings", TableSettings);
