/** `<table-chat>`: the messages, the quick phrases and the unread badge. */

import { button, find, html } from "../dom.js";
import { withBotLabel } from "../players.js";
import { onPreferenceChange } from "../preferences.js";
import { speak } from "../speech.js";
import { gettext } from "../text.js";
import { isMuted } from "./moderation.js";

/** @typedef {import("./types.js").ChatFrame} ChatFrame */

const MAX_MESSAGES = 200;
const EMOJI = ["👍", "😂", "🍵"];
/** @type {{ text: string, translations: string[] }[]} */
const PHRASES = JSON.parse(find(document, "#quick-phrases", HTMLElement).textContent);

export class TableChat extends HTMLElement {
  #log = find(this, ".messages", HTMLElement);
  #input = find(this, "input", HTMLInputElement);
  #toggle = find(document, "[data-chat]", HTMLButtonElement);
  #badge = find(this.#toggle, ".unread", HTMLElement);
  /** @type {ChatFrame[]} */
  #messages = [];
  #ownName = "";
  /** @type {(message: ChatFrame) => void} */
  #openModeration = () => {};
  #unread = 0;
  #unconfirmed = "";

  /**
   * @param {import("./connection.js").TableConnection} connection
   * @param {string} ownName
   * @param {(message: ChatFrame) => void} openModeration
   */
  start(connection, ownName, openModeration) {
    this.#ownName = ownName;
    this.#openModeration = openModeration;
    onPreferenceChange(() => {
      this.#log.replaceChildren(...this.#messages.map((each) => this.#createMessage(each)));
    });
    /** @param {string} text */
    const send = (text) => connection.send({ type: "chat", text });
    const texts = [...EMOJI, ...PHRASES.map((phrase) => phrase.text)];
    const phrases = texts.map((text) => button(text, () => send(text)));
    find(this, ".phrases", HTMLElement).replaceChildren(...phrases);
    this.#toggle.addEventListener("click", () => this.#setOpen(!this.hasAttribute("data-open")));
    this.#input.addEventListener("keydown", (event) => {
      // The Enter that picks a Chinese candidate. Safari reports it only by this key code.
      if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) {
        event.preventDefault();
      }
    });
    this.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || event.isComposing) return;
      this.#setOpen(false);
      this.#toggle.focus();
    });
    this.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.#input.value.trim() && send(this.#input.value)) {
        this.#unconfirmed = this.#input.value;
        this.#input.value = "";
      }
    });
  }

  /** @param {import("./types.js").ChatFrame} message */
  add(message) {
    // The server sends recent messages again after each reconnection.
    if (message.id <= (this.#messages[this.#messages.length - 1]?.id ?? 0)) return;
    this.#messages = [...this.#messages, message].slice(-MAX_MESSAGES);
    if (message.text === this.#unconfirmed.trim()) this.#unconfirmed = "";
    const log = this.#log;
    const atEnd = log.scrollTop + log.clientHeight > log.scrollHeight - 40;
    log.append(this.#createMessage(message));
    if (log.childElementCount > MAX_MESSAGES) log.firstElementChild?.remove();
    if (atEnd) log.scrollTop = log.scrollHeight;
    const isNew = !message.earlier && !isMuted(message.name);
    if (isNew && this.offsetParent === null) this.#setUnread(this.#unread + 1);
    const phrase = PHRASES.find(({ translations }) => translations.includes(message.text));
    if (isNew && phrase) speak(phrase.text);
  }

  /** @param {ChatFrame} message */
  #createMessage(message) {
    const name = html("bdi", {}, withBotLabel(message.name, message.program));
    const menu = { title: gettext("Mute or report"), click: () => this.#openModeration(message) };
    return html(
      "p",
      {},
      message.name === this.#ownName
        ? html("span", { class: "sender" }, name)
        : html("button", { class: "link sender", ...menu }, name),
      isMuted(message.name) ? html("i", {}, gettext("(muted)")) : html("bdi", {}, message.text),
    );
  }

  /**
   * Pin an announcement above the messages.
   * @param {string} text
   * @returns {boolean} false if it was pinned already
   */
  pin(text) {
    const pinned = [...this.querySelectorAll(".pinned")];
    if (pinned.some((node) => node.textContent === text)) return false;
    this.#log.before(html("p", { class: "pinned" }, text));
    return true;
  }

  /** Put a rejected message back into the input, so that it need not be typed again. */
  restoreDraft() {
    this.#input.value ||= this.#unconfirmed;
    this.#unconfirmed = "";
  }

  /** @param {boolean} open */
  #setOpen(open) {
    this.toggleAttribute("data-open", open);
    this.closest("table-page")?.toggleAttribute("data-chat-open", open);
    this.#toggle.setAttribute("aria-expanded", String(open));
    this.#log.scrollTop = this.#log.scrollHeight;
    this.#setUnread(0);
  }

  /** @param {number} count */
  #setUnread(count) {
    this.#unread = count;
    this.#badge.textContent = String(count);
    this.#badge.hidden = count === 0;
  }
}

customElements.define("table-chat", TableChat);
