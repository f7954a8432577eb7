/** The dialogs of the table and replay pages, and the buttons that open them. */

import { find } from "../dom.js";
import { bindPreferenceInputs } from "../preferences.js";
import { gettext } from "../text.js";

const COPIED_MS = 4000;

/** @param {string} id */
export function getDialog(id) {
  return find(document, `dialog#${id}`, HTMLDialogElement);
}

/**
 * @param {string} id
 * @param {string} value
 * @param {() => void} action
 */
export function onDialogButton(id, value, action) {
  find(getDialog(id), `[value=${value}]`, HTMLElement).addEventListener("click", action);
}

/**
 * Open a dialog, and run `action` if the user confirms.
 * @param {string} id of a dialog whose last button confirms
 * @param {() => void} action
 */
export function confirmAction(id, action) {
  find(getDialog(id), "button:last-of-type", HTMLElement).onclick = action;
  getDialog(id).showModal();
}

/** Set up what both pages share: backdrops, copy buttons and preference checkboxes. */
export function setUpDialogs() {
  document.querySelectorAll("dialog").forEach(closeOnBackdropClick);
  document.querySelectorAll(".invitation, .share-link").forEach(setUpCopyButton);
  bindPreferenceInputs(find(document, "dialog#preferences, dialog#share", HTMLDialogElement));
}

/** @param {HTMLDialogElement} dialog */
export function closeOnBackdropClick(dialog) {
  dialog.addEventListener("click", (event) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    const isInside = left < event.x && event.x < right && top < event.y && event.y < bottom;
    if (event.target === dialog && !isInside) dialog.close();
  });
}

/**
 * Make the top bar's buttons open their dialogs. Leave asks first only during a match.
 * @param {import("./connection.js").TableConnection} connection
 * @param {() => import("./types.js").State | null} getState
 */
export function setUpTopBar(connection, getState) {
  for (const button of document.querySelectorAll("[data-opens]")) {
    const dialog = getDialog(button.getAttribute("data-opens") ?? "");
    button.addEventListener("click", () => dialog.showModal());
  }
  find(document, "[data-leave]", HTMLElement).addEventListener("click", () => {
    const state = getState();
    for (const warning of getDialog("confirm-leave").querySelectorAll("[data-penalised]")) {
      const applies = warning.getAttribute("data-penalised") === String(state?.leaving_penalised);
      warning.toggleAttribute("hidden", !applies);
    }
    if (state?.phase === "playing" && state.seat !== null)
      confirmAction("confirm-leave", () => connection.leave());
    else connection.leave();
  });
}

/** @param {Element} container holds a field with a link, and its copy button */
export function setUpCopyButton(container) {
  const link = container.querySelector("textarea") ?? find(container, "input", HTMLInputElement);
  const button = find(container, "[data-copy]", HTMLButtonElement);
  const label = button.textContent;
  button.addEventListener("click", () => {
    link.select();
    // Plain HTTP, as on a home network, has no clipboard API.
    if (!document.execCommand("copy")) return;
    button.textContent = button.dataset.copy || gettext("Copied");
    setTimeout(() => button.replaceChildren(label), COPIED_MS);
  });
}

/** `<table-settings>`: what the creator may change while the table is open. */
export class TableSettings extends HTMLElement {
  #maxWatchers = find(this, "[name=max_watchers]", HTMLInputElement);
  #locked = find(this, "[name=locked]", HTMLInputElement);

  /** @param {import("./connection.js").TableConnection} connection */
  start(connection) {
    this.#locked.addEventListener("change", () => {
      connection.send({ type: "configure", locked: this.#locked.checked });
    });
    this.#maxWatchers.addEventListener("change", () => {
      if (!this.#maxWatchers.reportValidity()) return;
      connection.send({
        type: "configure",
        max_watchers: this.#maxWatchers.value ? this.#maxWatchers.valueAsNumber : null,
      });
    });
  }

  /** @param {import("./types.js").State} state */
  show(state) {
    this.hidden = !state.creator;
    this.#locked.checked = state.table.locked;
    if (document.activeElement !== this.#maxWatchers)
      this.#maxWatchers.value = String(state.table.max_watchers ?? "");
  }
}

customElements.define("table-settings", TableSettings);
