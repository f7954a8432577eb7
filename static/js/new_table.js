/** The new table form: keeps presets and options in step, and offers the last table number. */

import { find } from "./dom.js";

const form = find(document, ".new-table", HTMLFormElement);
const presets = [...form.querySelectorAll("input")].filter((input) => input.dataset.values);

/** @param {HTMLInputElement} preset */
function fieldsOf(preset) {
  return Object.entries(JSON.parse(preset.dataset.values ?? "{}")).map(([name, value]) => ({
    field: find(form, `[name=${name}]`, HTMLSelectElement),
    value: String(value),
  }));
}

function checkMatchingPreset() {
  for (const preset of presets) {
    preset.checked = fieldsOf(preset).every(({ field, value }) => field.value === value);
  }
}

form.addEventListener("change", (event) => {
  const picked = presets.find((preset) => preset === event.target);
  for (const { field, value } of picked ? fieldsOf(picked) : []) field.value = value;
  checkMatchingPreset();
});
checkMatchingPreset();
// Rules that are no preset would otherwise be in force unseen.
if (presets.length && !presets.some((preset) => preset.checked)) {
  find(form, "details", HTMLDetailsElement).open = true;
}

const lastCode = form.querySelector("[data-code]");
lastCode?.addEventListener("click", () => {
  find(form, "[name=code]", HTMLInputElement).value = lastCode.getAttribute("data-code") ?? "";
});
