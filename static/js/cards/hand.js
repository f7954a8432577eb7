/** `<card-hand>`: the user's cards, selected by tap or drag. Fires `change`, and `play` on Enter. */

import { html, renderIfChanged } from "../dom.js";
import { drawCard, rankOf } from "./card.js";

const MIN_CARD_STRIP_PX = 30;
/** The last card shows whole. This includes the hand's margins. */
const LAST_CARD_PX = 60;
const DEAL_ANIMATION_MS = 900;

export class CardHand extends HTMLElement {
  /**
   * Return which of the cards under a drag to select.
   * @type {(dragged: string[]) => string[]}
   */
  refine = (dragged) => dragged;
  /** @type {string[]} */
  #sorted = [];
  /**
   * In the order in which they are shown.
   * @type {string[]}
   */
  #cards = [];
  /** @type {string | null} */
  #wildRank = null;
  /** @type {Set<string>} */
  #selected = new Set();
  /** The one card that Tab reaches, so that the whole hand is a single tab stop. */
  #focusIndex = 0;
  /** @type {{ from: number, to: number } | null} */
  #drag = null;

  constructor() {
    super();
    new ResizeObserver(() => this.#render()).observe(this);
    this.addEventListener("pointerdown", (event) => this.#startDrag(event));
    this.addEventListener("pointermove", (event) => this.#extendDrag(event));
    this.addEventListener("pointerup", () => this.#toggleCards(this.#draggedCards()));
    this.addEventListener("pointercancel", () => this.#toggleCards([]));
    this.addEventListener("keydown", (event) => this.#onKeyDown(event));
    this.addEventListener("click", (event) => {
      // A click from the keyboard has no pointer events before it.
      const card = this.#cards[this.#indexOf(event.target)];
      if (card && event.detail === 0 && !event.pointerType) this.#toggleCards([card]);
    });
  }

  /** The selected cards, in the hand's order. */
  get selection() {
    return this.#cards.filter((card) => this.#selected.has(card));
  }

  set selection(cards) {
    this.#selected = new Set(cards);
    this.#updateAttributes();
  }

  /**
   * @param {string[]} cards from left to right
   * @param {string | null} wildRank
   */
  setCards(cards, wildRank) {
    this.#wildRank = wildRank;
    this.#sorted = this.#cards = cards;
    this.#selected = new Set(this.selection);
    this.#render();
  }

  animateDeal() {
    this.selection = [];
    this.toggleAttribute("data-dealing", true);
    setTimeout(() => this.removeAttribute("data-dealing"), DEAL_ANIMATION_MS);
  }

  /** @param {KeyboardEvent} event */
  #onKeyDown(event) {
    const at = this.#indexOf(event.target);
    /** @type {Record<string, number>} */
    const moves = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 };
    const to = moves[event.key];
    if (to !== undefined) {
      this.#focusIndex = (to + this.#cards.length) % this.#cards.length;
      this.#updateAttributes();
      this.querySelectorAll("button")[this.#focusIndex]?.focus();
    } else if (event.key === "Enter" && this.#selected.size) this.dispatchEvent(new Event("play"));
    else return;
    event.preventDefault();
  }

  #render() {
    const cards = this.#sorted;
    const perRow = Math.floor((this.clientWidth - LAST_CARD_PX) / MIN_CARD_STRIP_PX) + 1;
    const needsTwoRows = cards.length > perRow && innerHeight > innerWidth;
    const rows = needsTwoRows ? splitBetweenRanks(cards, perRow) : [cards];
    this.#cards = rows.flat();
    /** @param {string} card */
    const button = (card) => html("button", { "data-card": card }, drawCard(card, this.#wildRank));
    renderIfChanged(this, [rows, this.#wildRank], () =>
      rows.map((row) => html("div", { class: "row" }, ...row.map(button))),
    );
    this.style.setProperty("--count", String(cards.length));
    this.#updateAttributes();
  }

  #updateAttributes() {
    const dragged = this.#draggedCards();
    for (const [index, button] of this.querySelectorAll("button").entries()) {
      button.tabIndex = index === Math.min(this.#focusIndex, this.#cards.length - 1) ? 0 : -1;
      button.style.setProperty("--card-index", String(index));
      const card = button.dataset.card ?? "";
      button.setAttribute("aria-pressed", String(this.#selected.has(card)));
      button.toggleAttribute("data-dragged-over", dragged.includes(card));
    }
  }

  /** @param {EventTarget | null} target */
  #indexOf(target) {
    const button = target instanceof Element ? target.closest("[data-card]") : null;
    return this.#cards.indexOf(button?.getAttribute("data-card") ?? "");
  }

  /** @param {PointerEvent} event */
  #startDrag(event) {
    const index = this.#indexOf(event.target);
    if (index < 0 || event.button !== 0) return;
    this.setPointerCapture(event.pointerId);
    this.#drag = { from: index, to: index };
    this.#updateAttributes();
  }

  /** @param {PointerEvent} event */
  #extendDrag(event) {
    if (!this.#drag) return;
    const index = this.#indexOf(document.elementFromPoint(event.clientX, event.clientY));
    if (index >= 0) this.#drag.to = index;
    this.#updateAttributes();
  }

  #draggedCards() {
    if (!this.#drag) return [];
    const { from, to } = this.#drag;
    return this.#cards.slice(Math.min(from, to), Math.max(from, to) + 1);
  }

  /** @param {string[]} cards */
  #toggleCards(cards) {
    this.#drag = null;
    for (const card of this.#selected.size ? cards : this.refine(cards)) {
      if (!this.#selected.delete(card)) this.#selected.add(card);
    }
    this.#updateAttributes();
    if (cards.length) this.dispatchEvent(new Event("change"));
  }
}

/**
 * Split a hand into two rows that are as even as they can be without parting a rank.
 * @param {string[]} cards
 * @param {number} perRow how many fit in a row
 */
function splitBetweenRanks(cards, perRow) {
  const ranks = cards.map((card) => (card.endsWith("J") ? "joker" : rankOf(card)));
  const gaps = [...ranks.keys()].filter((at) => at > 0 && ranks[at] !== ranks[at - 1]);
  const [middle, lastGap = 0] = [cards.length / 2, gaps[gaps.length - 1]];
  const [gap] = [...gaps].sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle));
  if (!gap) return [cards];
  // Four of a kind in the very middle can leave the second row too long. Its last rank moves up.
  const fitsAbove = gap + cards.length - lastGap <= perRow && lastGap > gap;
  const end = cards.length - gap > perRow && fitsAbove ? lastGap : cards.length;
  return [[...cards.slice(0, gap), ...cards.slice(end)], cards.slice(gap, end)];
}

customElements.define("card-hand", CardHand);
