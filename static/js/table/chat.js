/** `<table-chat>`: the lines, quick phrases and the unread mark. */

import { find, html, setChildren } from "../dom.js";
import { gettext } from "../words.js";

const LINES_KEPT = 200;
const PHRASES = [
  gettext("Hello, everyone!"),
  gettext("Well played!"),
  gettext("The tea is getting cold…"),
  gettext("One more?"),
  "👍",
  "😂",
  "🍵",
];

export class TableChat extends HTMLElement {
  #lines = find(this, ".lines", HTMLElement);
  #input = find(this, "input", HTMLInputElement);
  #toggle = find(document, "[data-chat]", HTMLButtonElement);
  #badge = find(this.#toggle, ".unread", HTMLElement);
  #lastId = 0;
  #unread = 0;
  #unconfirmed = "";

  /** @param {import("./line.js").Line} line */
  start(line) {
    /** @param {string} text */
    const say = (text) => line.send({ type: "chat", text });
    setChildren(
      find(this, ".phrases", HTMLElement),
      PHRASES.map((phrase) => html("button", { click: () => say(phrase) }, phrase)),
    );
    this.#toggle.addEventListener("click", () => this.#setOpen(!this.hasAttribute("data-open")));
    this.#input.addEventListener("keydown", (event) => {
      // The Enter that picks a Chinese candidate. Safari reports it only by this key code.
      if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) {
        event.preventDefault();
      }
    });
    this.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.#input.value.trim() && say(this.#input.value)) {
        this.#unconfirmed = this.#input.value;
        this.#input.value = "";
      }
    });
  }

  /** @param {import("./types.js").Chat} line */
  add(line) {
    // Recent lines come again after each reconnection.
    if (line.id <= this.#lastId) return;
    this.#lastId = line.id;
    if (line.text === this.#unconfirmed.trim()) this.#unconfirmed = "";
    const lines = this.#lines;
    const atEnd = lines.scrollTop + lines.clientHeight > lines.scrollHeight - 40;
    const speaker = html("bdi", { class: "speaker" }, line.name);
    lines.append(html("p", {}, speaker, html("bdi", {}, line.text)));
    if (lines.childElementCount > LINES_KEPT) lines.firstElementChild?.remove();
    if (atEnd) lines.scrollTop = lines.scrollHeight;
    if (!line.earlier && this.offsetParent === null) this.#setUnread(this.#unread + 1);
  }

  /** Put a refused line back, so that nobody has to type it again. */
  restore() {
    this.#input.value ||= this.#unconfirmed;
    this.#unconfirmed = "";
  }

  /** @param {boolean} open */
  #setOpen(open) {
    this.toggleAttribute("data-open", open);
    this.#toggle.setAttribute("aria-expanded", String(open));
    this.#lines.scrollTop = this.#lines.scrollHeight;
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
