/** The chat's moderation dialog: mute a sender in this browser, block them, or report a message. */

import { csrfHeaders, find } from "../dom.js";
import { preferences, setPreferences } from "../preferences.js";
import { gettext } from "../text.js";
import { getDialog, onDialogButton } from "./dialogs.js";

/** @typedef {import("./types.js").ChatFrame} ChatFrame */

/** @param {string} name */
export function isMuted(name) {
  return preferences.muted.includes(name);
}

/**
 * @param {string} code
 * @param {(text: string) => void} showToast
 * @returns {(message: ChatFrame) => void} opens the dialog for a message
 */
export function setUpModeration(code, showToast) {
  const dialog = getDialog("moderation");
  /** @type {ChatFrame} */
  let target;
  onDialogButton("moderation", "mute", () => {
    const others = preferences.muted.filter((name) => name !== target.name);
    setPreferences({ muted: isMuted(target.name) ? others : [...others, target.name] });
  });
  onDialogButton("moderation", "block", async () => {
    const successText = gettext("Blocked. You can undo that in your profile's settings.");
    showToast(await post("/api/me/blocks", { name: target.name }, successText));
  });
  onDialogButton("moderation", "report", async () => {
    const successText = gettext("Thank you. An admin will look at it.");
    showToast(await post(`/api/tables/${code}/reports`, { line: target.id }, successText));
  });
  return (message) => {
    target = message;
    find(dialog, "h2", HTMLElement).textContent = message.name;
    find(dialog, "p", HTMLElement).textContent = message.text;
    const mute = find(dialog, "[value=mute]", HTMLElement);
    mute.textContent = isMuted(message.name) ? gettext("Unmute") : gettext("Mute");
    dialog.showModal();
  };
}

/**
 * @param {string} path
 * @param {object} body
 * @param {string} successText
 * @returns {Promise<string>} what to tell the player
 */
async function post(path, body, successText) {
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: csrfHeaders(),
      body: JSON.stringify(body),
    });
    return response.ok ? successText : (await response.json()).message;
  } catch {
    return gettext("Not sent. Try again when the connection is back.");
  }
}
