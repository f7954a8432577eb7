/** `<card-hand>`: the reader's cards, to tap or sweep. It fires `change`, and `play` on Enter. */

import { html, redraw } from "../dom.js";
import { drawCard } from "./card.js";

const FINGER_PX = 30;
const DEALING_MS = 900;

export class CardHand extends HTMLElement {
  /**
   * Which of the cards under a sweep it lifts.
   * @type {(swept: string[]) => string[]}
   */
  refine = (swept) => swept;
  /** @type {string[]} */
  #cards = [];
  /** @type {string | null} */
  #wildRank = null;
  /** @type {Set<string>} */
  #selected = new Set();
  /** Where the keyboard is, so that the whole hand is one stop for Tab. */
  #cursor = 0;
  /** @type {{ from: number, to: number } | null} */
  #sweep = null;

  constructor() {
    super();
    new ResizeObserver(() => this.#draw()).observe(this);
    this.addEventListener("pointerdown", (event) => this.#begin(event));
    this.addEventListener("pointermove", (event) => this.#extend(event));
    this.addEventListener("pointerup", () => this.#finish(this.#swept()));
    this.addEventListener("pointercancel", () => this.#finish([]));
    this.addEventListener("keydown", (event) => this.#press(event));
    this.addEventListener("click", (event) => {
      // A keyboard's click has no pointer before it.
      const card = this.#cards[this.#indexOf(event.target)];
      if (card && event.detail === 0 && !event.pointerType) this.#finish([card]);
    });
  }

  /** The selected cards, in the hand's order. */
  get selection() {
    return this.#cards.filter((card) => this.#selected.has(card));
  }

  set selection(cards) {
    this.#selected = new Set(cards);
    this.#mark();
  }

  /**
   * @param {string[]} cards from left to right
   * @param {string | null} wildRank
   */
  hold(cards, wildRank) {
    this.#wildRank = wildRank;
    this.#cards = cards;
    this.#selected = new Set(this.selection);
    this.#draw();
  }

  deal() {
    this.selection = [];
    this.toggleAttribute("data-dealing", true);
    setTimeout(() => this.removeAttribute("data-dealing"), DEALING_MS);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const at = this.#indexOf(event.target);
    /** @type {Record<string, number>} */
    const moves = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 };
    const to = moves[event.key];
    if (to !== undefined) {
      this.#cursor = (to + this.#cards.length) % this.#cards.length;
      this.#mark();
      this.querySelectorAll("button")[this.#cursor]?.focus();
    } else if (event.key === "Enter" && this.#selected.size) this.dispatchEvent(new Event("play"));
    else return;
    event.preventDefault();
  }

  #draw() {
    const cards = this.#cards;
    const room = this.clientWidth - 2 * FINGER_PX;
    const isLong = room < FINGER_PX * (cards.length - 1) && innerHeight > innerWidth;
    const half = Math.floor(cards.length / 2);
    const rows = isLong ? [cards.slice(0, half), cards.slice(half)] : [cards];
    /** @param {string} card */
    const button = (card) => html("button", { "data-card": card }, drawCard(card, this.#wildRank));
    redraw(this, [rows, this.#wildRank], () =>
      rows.map((row) => html("div", { class: "row" }, ...row.map(button))),
    );
    this.#mark();
  }

  #mark() {
    const swept = this.#swept();
    for (const [index, button] of this.querySelectorAll("button").entries()) {
      button.tabIndex = index === Math.min(this.#cursor, this.#cards.length - 1) ? 0 : -1;
      button.style.setProperty("--index", String(index));
      const card = button.dataset.card ?? "";
      button.setAttribute("aria-pressed", String(this.#selected.has(card)));
      button.toggleAttribute("data-swept", swept.includes(card));
    }
  }

  /** @param {EventTarget | null} target */
  #indexOf(target) {
    const button = target instanceof Element ? target.closest("[data-card]") : null;
    return this.#cards.indexOf(button?.getAttribute("data-card") ?? "");
  }

  /** @param {PointerEvent} event */
  #begin(event) {
    const index = this.#indexOf(event.target);
    if (index < 0 || event.button !== 0) return;
    this.setPointerCapture(event.pointerId);
    this.#sweep = { from: index, to: index };
    this.#mark();
  }

  /** @param {PointerEvent} event */
  #extend(event) {
    if (!this.#sweep) return;
    const index = this.#indexOf(document.elementFromPoint(event.clientX, event.clientY));
    if (index >= 0) this.#sweep.to = index;
    this.#mark();
  }

  #swept() {
    if (!this.#sweep) return [];
    const { from, to } = this.#sweep;
    return this.#cards.slice(Math.min(from, to), Math.max(from, to) + 1);
  }

  /** @param {string[]} cards */
  #finish(cards) {
    this.#sweep = null;
    for (const card of this.#selected.size ? cards : this.refine(cards)) {
      if (!this.#selected.delete(card)) this.#selected.add(card);
    }
    this.#mark();
    if (cards.length) this.dispatchEvent(new Event("change"));
  }
}

customElements.define("card-hand", CardHand);
