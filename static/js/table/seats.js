/** `<table-seats>`: each seat's avatar, name, tags, clock and chat bubble. */

import { html, renderIfChanged, svg, tag } from "../dom.js";
import { createAvatar, displayName, LEVEL_NAMES } from "../players.js";
import { formatDuration, gettext } from "../text.js";
import { TurnClock } from "./clock.js";
import { formatTotal, getScoreUnit } from "./score.js";

/** @typedef {import("./types.js").State} State */

const BUBBLE_MS = 4000;

export class TableSeats extends HTMLElement {
  /** @type {TurnClock[]} */
  #clocks = [];
  /** @type {State | null} */
  #state = null;

  /**
   * @param {State} state
   * @param {import("./types.js").Match | null} match the match on display
   * @param {import("./types.js").Game} game
   * @param {(seat: number) => void} remove
   * @param {(seat: number) => void} [offer] called for a tap on an empty seat
   * @param {(player: import("./types.js").Player) => void} [befriend] for a tap on another person
   */
  show(state, match, game, remove, offer, befriend) {
    // A frame's times count from its arrival, so only a new frame restarts the clocks.
    const isNew = state !== this.#state;
    this.#state = state;
    const mayRemove = state.creator && !match && !state.table.one_screen;
    renderIfChanged(this, state.seats.length, () => state.seats.map(createSeat));
    state.seats.forEach((player, seat) => {
      const node = /** @type {HTMLElement} */ (this.children[seat]);
      const [avatar, label, extra] = node.children;
      if (!avatar || !label || !extra) return;
      const onTurn = match?.turn === seat;
      const removable = mayRemove && player !== null && seat !== state.seat;
      const timeBank = onTurn ? undefined : match?.clocks?.[seat];
      node.dataset.position = seatPosition(state, seat);
      node.toggleAttribute("data-turn", onTurn);
      node.toggleAttribute("data-empty", !player);
      node.toggleAttribute("data-ready", Boolean(player?.ready));
      node.toggleAttribute("data-offline", player?.online === false);
      const hat = match && game.hat?.(match, seat);
      const level = match && player?.level && !player.plain && LEVEL_NAMES[player.level];
      const isOther = player && !player.bot && seat !== state.seat && !state.table.one_screen;
      renderIfChanged(avatar, [player?.avatar, player?.name, hat, level, isOther], () => [
        player || !offer ? createAvatar(player) : createEmptySeat(() => offer(seat)),
        isOther && befriend && createFriendButton(player, () => befriend(player)),
        level && html("span", { class: "level" }, level),
        hat && svg("svg", { class: "hat", "aria-hidden": "true" }, svg("use", { href: `#${hat}` })),
        this.#clocks[seat]?.isConnected && this.#clocks[seat],
      ]);
      const vacancy = state.held?.includes(seat) ? gettext("Invited…") : gettext("Empty seat");
      label.replaceChildren(
        html("bdi", {}, player ? displayName(player) : vacancy),
        html(
          "div",
          { class: "tags" },
          ...(match ? game.tags(match, seat) : []),
          timeBank !== undefined && tag(formatDuration(timeBank)),
          !match && isAwaited(state, seat) && tag(gettext("Not ready")),
          ...(player ? createTags(player, match !== null, getScoreUnit(state)) : []),
        ),
      );
      renderIfChanged(extra, [match?.id, match?.ply, removable && player.name], () => [
        match && game.holding?.(match, seat),
        removable && createRemoveButton(player, () => remove(seat)),
      ]);
      if (isNew) this.#setClock(state, seat, avatar);
    });
  }

  /** Freeze the clocks until the next frame. The server refunds the time for which it was down. */
  stopClocks() {
    for (const clock of this.#clocks) clock.stop();
  }

  /**
   * Count down the seat's turn or, between matches, the time until the seat is freed.
   * @param {State} state
   * @param {number} seat
   * @param {Element} avatar
   */
  #setClock({ seats, match, table, seat: ownSeat }, seat, avatar) {
    this.#clocks[seat] ??= new TurnClock();
    const [clock, player] = [this.#clocks[seat], seats[seat]];
    const onTurn = match?.turn === seat && player && !player.bot && !player.auto;
    const left = onTurn ? match.time_left : (player?.freed_in ?? null);
    clock.remove();
    if (left === null) return;
    avatar.append(clock);
    const total = onTurn ? table.turn_seconds || table.total_seconds : left || 1;
    clock.start(left, total, seat === ownSeat);
  }

  /** @param {import("./types.js").ChatFrame} message */
  showBubble(message) {
    const players = this.#state?.seats ?? [];
    const seat = players.findIndex((player) => player?.name === message.name && !player.bot);
    const node = this.children[seat];
    if (!node) return;
    const bubble = html("div", { class: "bubble", "aria-hidden": "true" }, message.text);
    node.querySelector(".bubble")?.remove();
    node.append(bubble);
    setTimeout(() => bubble.remove(), BUBBLE_MS);
  }
}

/** @type {Record<number, string[]>} */
const POSITIONS = {
  2: ["me", "top"],
  3: ["me", "right", "left"],
  4: ["me", "right", "top", "left"],
};

/**
 * Return where a seat is on the screen. The user is at the bottom, and play goes to the right.
 * @param {State} state
 * @param {number} seat
 */
export function seatPosition(state, seat) {
  const count = state.seats.length;
  // With two on one screen, the user's seat changes every turn, and the layout must not follow it.
  const owner = state.seats.findIndex((player) => !player?.companion);
  const bottom = state.table.one_screen ? owner : (state.seat ?? 0);
  return POSITIONS[count]?.[(seat - bottom + count) % count] ?? "me";
}

/** @param {() => void} click */
function createEmptySeat(click) {
  const label = gettext("Invite someone to this seat");
  return html("button", { class: "avatar", "aria-label": label, title: label, click }, "+");
}

/**
 * Return an invisible button over an avatar. The result sheet has one for the keyboard.
 * @param {import("./types.js").Player} player
 * @param {() => void} click
 */
function createFriendButton({ name }, click) {
  const label = gettext("Add %(name)s as a friend", { name });
  return html("button", { class: "befriend", "aria-label": label, tabindex: -1, click });
}

function createSeat() {
  const parts = ["seat-avatar", "seat-label", "seat-extra"];
  return html("div", { class: "seat" }, ...parts.map((part) => html("div", { class: part })));
}

/**
 * @param {import("./types.js").SeatedPlayer} player
 * @param {boolean} inMatch
 * @param {number} stake
 */
function createTags(player, inMatch, stake) {
  const points = formatTotal(player.total, stake);
  // A small screen hides the minor tags beside a result.
  return [
    !inMatch && player.ready && !player.bot && tag(gettext("Ready"), "strong"),
    !inMatch && player.bot && tag(gettext("Computer"), "minor"),
    player.program && tag(gettext("Bot")),
    player.guest && !player.companion && !inMatch && tag(gettext("Guest"), "minor"),
    !inMatch && player.level && !player.plain && tag(LEVEL_NAMES[player.level] ?? "", "minor"),
    player.plain && tag(gettext("Basic play"), "minor"),
    !inMatch && player.creator && tag(gettext("Host"), "minor"),
    !player.online && tag(gettext("Offline")),
    player.auto && inMatch && tag(gettext("Auto-play")),
    player.total !== 0 && tag(stake ? gettext("Total %(points)s", { points }) : points, "total"),
  ];
}

/**
 * Return whether a ready person is waiting for this seat to get ready.
 * @param {State} state
 * @param {number} seat
 */
function isAwaited({ seats, waiting_for: awaited = [] }, seat) {
  const isAnyoneReady = seats.some((player) => player?.ready && !player.bot);
  return isAnyoneReady && awaited.includes(seat) && !seats[seat]?.ready;
}

/**
 * @param {import("./types.js").SeatedPlayer} player
 * @param {() => void} click
 */
function createRemoveButton(player, click) {
  const label = gettext("Remove %(name)s", { name: displayName(player) });
  return html("button", { class: "link", "aria-label": label, title: label, click }, "×");
}

customElements.define("table-seats", TableSeats);
