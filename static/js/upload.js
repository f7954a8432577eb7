/** The record upload form: checks the size first, as the server just drops a large request. */

const FORM_OVERHEAD_BYTES = 2048;

const form = /** @type {HTMLFormElement} */ (document.querySelector("form.upload"));
const file = /** @type {HTMLInputElement} */ (form.querySelector("[type=file]"));
const text = /** @type {HTMLTextAreaElement} */ (form.querySelector("textarea"));

form.addEventListener("input", () => {
  const pasted = new Blob([text.value.replaceAll("\n", "\r\n")]).size;
  const size = (file.files?.[0]?.size ?? 0) + pasted + FORM_OVERHEAD_BYTES;
  const problem = size > Number(form.dataset.maxBytes) ? (form.dataset.tooLarge ?? "") : "";
  file.setCustomValidity(file.value ? problem : "");
  text.setCustomValidity(file.value ? "" : problem);
});
