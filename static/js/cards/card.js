/** Draws and names cards. The suits and pictures are in `templates/game/sprites.svg`. */

import { html, svg } from "../dom.js";
import { gettext } from "../text.js";

export const FACE_DOWN = "back";

/** @type {Record<string, string>} */
const SUIT_NAMES = {
  d: gettext("diamonds"),
  c: gettext("clubs"),
  h: gettext("hearts"),
  s: gettext("spades"),
};

/** @param {string} card */
export function rankOf(card) {
  return card.endsWith("J") ? card : card.charAt(0);
}

/** @param {string} rank */
export function rankName(rank) {
  if (rank === "BJ") return gettext("black joker");
  if (rank === "RJ") return gettext("red joker");
  return rank === "T" ? "10" : rank;
}

/** @param {string} card */
export function cardName(card) {
  const [rank, suit] = [rankName(rankOf(card)), SUIT_NAMES[card.charAt(1)]];
  return suit ? gettext("%(rank)s of %(suit)s", { rank, suit }) : rank;
}

/** @param {string} move such as `9d 9h 7s=9` */
export function cardsOf(move) {
  return move.split(" ").map((card) => card.slice(0, 2));
}

/**
 * Draw a card as SVG. A wild card is tinted, and shows the rank that it stands for.
 * @param {string} notation such as `7s`, or `7s=9`
 * @param {string | null} [wildRank]
 */
export function drawCard(notation, wildRank) {
  const [held = "", standsFor] = notation.split("=");
  const card = standsFor ? standsFor + held.charAt(1) : held;
  const isWild = standsFor || rankOf(held) === wildRank;
  const frame = { class: /^RJ|[dh]$/.test(card) ? "card red" : "card", viewBox: "0 0 100 140" };
  if (card === FACE_DOWN) return svg("svg", frame, useSprite("card-back", 0, 0, 100, 140));
  const face = svg("rect", { class: "face", x: 0.5, y: 0.5, width: 99, height: 139, rx: 10 });
  const marks = card.endsWith("J") ? drawJokerFace(card) : drawSuitedFace(card);
  const label = isWild ? gettext("wild %(card)s", { card: cardName(card) }) : cardName(card);
  const star = isWild && svg("text", { class: "star", x: 23, y: 122, "font-size": 38 }, "★");
  const attributes = { ...frame, role: "img", "aria-label": label, "data-wild": Boolean(isWild) };
  return svg("svg", attributes, face, ...marks, star);
}

/** @param {string} card */
function drawSuitedFace(card) {
  const [rank, suit] = [rankOf(card), `suit-${card.charAt(1)}`];
  const narrow = rank === "T" && { textLength: 38, lengthAdjust: "spacingAndGlyphs" };
  return [
    svg("text", { x: 23, y: 41, "font-size": 42, ...narrow }, rankName(rank)),
    useSprite(suit, 8, 49, 30, 30),
    "JQK".includes(rank)
      ? useSprite(`court-${rank}`, 56, 82, 42, 50)
      : useSprite(suit, 57, 94, 38, 38),
  ];
}

/** @param {string} card */
function drawJokerFace(card) {
  // In Chinese the joker's name is short enough to be written down the card's edge.
  const name = cardName(card);
  const word = [...(name.length > 2 ? "JOKER" : name)];
  const [size, top] = word.length > 2 ? [19, 36] : [33, 6];
  return [
    ...word.map((letter, row) =>
      svg("text", { x: 22, y: top + size * (row + 1), "font-size": size }, letter),
    ),
    // In a hand only the edge shows, and the two jokers must differ by more than colour.
    useSprite(`court-${card}`, 7, word.length > 2 ? 3 : 80, 30, 35),
    useSprite(`court-${card}`, 56, 82, 42, 50),
  ];
}

/**
 * @param {string} id
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 */
function useSprite(id, x, y, width, height) {
  return svg("use", { href: `#${id}`, x, y, width, height });
}

/**
 * @param {string[]} cards
 * @param {string | null | undefined} wild
 * @param {import("../dom.js").Attributes} [attributes]
 */
export function createCardRow(cards, wild, attributes = {}) {
  return html("card-row", { ...attributes, cards: cards.join(" "), wild });
}

/** `<card-row cards="3d 3c">`: a row of overlapping cards. */
class CardRow extends HTMLElement {
  connectedCallback() {
    const cards = (this.getAttribute("cards") ?? "").split(" ").filter(Boolean);
    this.style.setProperty("--count", String(cards.length));
    this.replaceChildren(...cards.map((card) => drawCard(card, this.getAttribute("wild"))));
    this.querySelectorAll("svg").forEach((card, index) => {
      card.style.setProperty("--card-index", String(index));
    });
  }
}

customElements.define("card-row", CardRow);
