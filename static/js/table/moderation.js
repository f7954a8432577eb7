/** Muting a speaker in this browser, and reporting a line to the admins. */

import { find } from "../dom.js";
import { prefer, preferences } from "../preferences.js";
import { gettext } from "../words.js";
import { dialog, onChoice } from "./dialogs.js";

/** @typedef {import("./types.js").Chat} Chat */

/** @param {string} name */
export function isMuted(name) {
  return preferences.muted.includes(name);
}

/**
 * @param {string} code
 * @param {(text: string) => void} flash
 * @returns {(line: Chat) => void} opens the choice for a line
 */
export function offerModeration(code, flash) {
  const sheet = dialog("speaker");
  /** @type {Chat} */
  let about;
  onChoice("speaker", "mute", () => {
    const others = preferences.muted.filter((name) => name !== about.name);
    prefer({ muted: isMuted(about.name) ? others : [...others, about.name] });
  });
  onChoice("speaker", "report", async () => flash(await report(code, about)));
  return (line) => {
    about = line;
    find(sheet, "h2", HTMLElement).textContent = line.name;
    find(sheet, "p", HTMLElement).textContent = line.text;
    const mute = find(sheet, "[value=mute]", HTMLElement);
    mute.textContent = isMuted(line.name) ? gettext("Unmute") : gettext("Mute");
    sheet.showModal();
  };
}

/**
 * @param {string} code
 * @param {Chat} line
 * @returns {Promise<string>} what to tell the reporter
 */
async function report(code, line) {
  const token = find(document, "[name=csrfmiddlewaretoken]", HTMLInputElement).value;
  try {
    const answer = await fetch(`/api/tables/${code}/reports`, {
      method: "POST",
      headers: { "X-CSRFToken": token },
      body: JSON.stringify({ line: line.id }),
    });
    return answer.ok
      ? gettext("Thank you. An admin will look at it.")
      : (await answer.json()).message;
  } catch {
    return gettext("The report could not be sent. Try again.");
  }
}
