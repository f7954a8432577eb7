/** The form for a new tournament: asks the server about each change, and shows what it refuses. */

import { find, html } from "../dom.js";
import "../new_table.js";

const TYPING_PAUSE_MS = 250;

const form = find(document, "form[data-check]", HTMLFormElement);
let timer = 0;
let lastCheck = 0;

function showFieldsOfFormat() {
  const format = String(new FormData(form).get("format"));
  for (const part of form.querySelectorAll("[data-formats]")) {
    part.toggleAttribute("hidden", !part.getAttribute("data-formats")?.split(" ").includes(format));
  }
}

/** @param {Record<string, string[]>} errors by field name */
function showErrors(errors) {
  for (const old of form.querySelectorAll(".errorlist")) old.remove();
  for (const old of form.querySelectorAll("[aria-invalid]")) old.removeAttribute("aria-invalid");
  for (const [name, messages] of Object.entries(errors)) {
    const control = form.querySelector(`[name=${name}]`);
    const attributes = { class: "errorlist", role: "alert", id: `id_${name}_error` };
    control?.setAttribute("aria-invalid", "true");
    control?.closest("details")?.setAttribute("open", "");
    control?.closest(".field, fieldset")?.append(html("p", attributes, messages.join(" ")));
  }
  // The keyboard, or the button that stays in reach, may cover the space under the field.
  const edited = document.activeElement?.closest(".field, fieldset");
  edited?.querySelector(".errorlist")?.scrollIntoView({ block: "nearest" });
}

async function check() {
  const ownCheck = ++lastCheck;
  const request = { method: "POST", body: new FormData(form) };
  // Without an answer nothing is lost: sending the form checks it too.
  const answer = await fetch(form.dataset.check ?? "", request)
    .then((response) => response.json())
    .catch(() => null);
  if (answer?.errors && ownCheck === lastCheck) showErrors(answer.errors);
}

form.addEventListener("input", () => {
  showFieldsOfFormat();
  clearTimeout(timer);
  timer = setTimeout(check, TYPING_PAUSE_MS);
});
showFieldsOfFormat();
