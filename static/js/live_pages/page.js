/** A tournament's or a club's page: its dialogs, its invitation and its chat. */

import { csrfHeaders, find } from "../dom.js";
import { closeOnBackdropClick, getDialog, setUpCopyButton } from "../table/dialogs.js";
import { gettext } from "../text.js";
import "./live.js";

const chatForm = document.querySelector("form.chat-form");
const chatStatus = find(document, ".chat-status", HTMLElement);

/**
 * Send a request about the chat. Return whether it was accepted, and else say why not.
 * @param {string} method
 * @param {string} url
 * @param {Record<string, string>} [body]
 */
async function send(method, url, body = {}) {
  const request = { method, headers: csrfHeaders(), body: JSON.stringify(body) };
  const response = await fetch(url, request).catch(() => null);
  const problem = response?.ok ? null : await response?.json().catch(() => null);
  chatStatus.textContent = response?.ok ? "" : (problem?.message ?? gettext("Reconnecting…"));
  return Boolean(response?.ok);
}

/** @param {HTMLFormElement} form */
function setUpChat(form) {
  const input = find(form, "input", HTMLInputElement);
  input.addEventListener("keydown", (event) => {
    // The Enter that picks a Chinese candidate. Safari reports it only by this key code.
    if (event.key === "Enter" && (event.isComposing || event.keyCode === 229))
      event.preventDefault();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = input.value;
    if (!text.trim()) return;
    input.value = "";
    if (!(await send("POST", form.action, { text }))) input.value ||= text;
  });
  const closeWithChat = () => {
    form.hidden = document.querySelector("[data-chat-closed]") !== null;
  };
  find(document, "[data-live]", HTMLElement).addEventListener("update", closeWithChat);
  closeWithChat();
}

/** @param {HTMLElement} sender the name beside a line of chat */
function offerReport(sender) {
  const dialog = getDialog("report");
  const { line = "", profile = "" } = sender.dataset;
  find(dialog, "blockquote", HTMLElement).textContent = sender.parentElement?.textContent ?? "";
  find(dialog, "a", HTMLAnchorElement).href = profile;
  find(dialog, "[value=report]", HTMLElement).onclick = async () => {
    if (await send("POST", line))
      chatStatus.textContent = gettext("Thank you. An admin will look at it.");
  };
  const remove = dialog.querySelector("[value=delete]");
  if (remove instanceof HTMLElement) remove.onclick = () => send("DELETE", line);
  dialog.showModal();
}

/** @param {HTMLElement} invitation */
function setUpInvitation(invitation) {
  const share = find(invitation, "[data-share]", HTMLElement);
  const { text = "", url = "" } = invitation.dataset;
  share.hidden = !navigator.share;
  // It is rejected when the user closes the share sheet.
  share.addEventListener("click", () => navigator.share({ text, url }).catch(Boolean));
  setUpCopyButton(invitation);
}

// The buttons are in sections that the socket replaces.
document.addEventListener("click", ({ target }) => {
  const pressed = target instanceof Element && target.closest("[data-opens], [data-line]");
  if (!(pressed instanceof HTMLElement)) return;
  if (pressed.dataset.opens) getDialog(pressed.dataset.opens).showModal();
  else if (chatForm) offerReport(pressed);
});
document.querySelectorAll("dialog").forEach(closeOnBackdropClick);
setUpInvitation(find(document, ".invitation", HTMLElement));
if (chatForm instanceof HTMLFormElement) setUpChat(chatForm);
