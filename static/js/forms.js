/** For every form: shows its error or success message, and rejects a file that is too large. */

/** Focus the page's first error, or else its success message, so that screen readers read it. */
function focusResultMessage() {
  const message =
    document.querySelector("main .notice[role=alert], main .errorlist") ??
    document.querySelector("main .notice[role=status]");
  if (!(message instanceof HTMLElement)) return;
  message.closest("details")?.setAttribute("open", "");
  const control = message.closest(".field")?.querySelector("[aria-invalid=true]");
  message.tabIndex = -1;
  (control instanceof HTMLElement ? control : message).focus({ preventScroll: true });
  message.scrollIntoView({ block: "center" });
}

/**
 * Reject an oversized file before it is sent. The server would drop the whole form with it.
 * @param {Event} event
 */
function checkFileSize({ target: input }) {
  if (!(input instanceof HTMLInputElement && input.dataset.maxBytes)) return;
  const isTooLarge = (input.files?.[0]?.size ?? 0) > Number(input.dataset.maxBytes);
  input.parentElement?.querySelector(".errorlist")?.remove();
  input.setAttribute("aria-invalid", String(isTooLarge));
  if (!isTooLarge) return;
  // Cleared, so that the rest of the form can still be sent.
  input.value = "";
  const error = document.createElement("p");
  error.className = "errorlist";
  error.setAttribute("role", "alert");
  error.textContent = input.dataset.tooLarge ?? "";
  input.after(error);
  error.scrollIntoView({ block: "nearest" });
}

focusResultMessage();
document.addEventListener("change", checkFileSize);
