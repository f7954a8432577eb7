/** The new table form: keeps the preset buttons and the option fields in step. */

import { find } from "./dom.js";

const form = find(document, "main form", HTMLFormElement);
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
