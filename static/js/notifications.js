/**
 * Shows each new notification in a toast, and takes a player to their table when a round begins.
 *
 * A table's page hands over the frames of its own socket. Any other page opens `/ws/me`.
 */

import { request } from "./api.js";
import { find } from "./dom.js";
import { ReconnectingSocket } from "./socket.js";
import { playEffect } from "./sound.js";

/**
 * @typedef {object} NotificationFrame
 * @property {"notification"} type
 * @property {number} id
 * @property {string} kind
 * @property {string} message
 * @property {string} url
 * @property {string} action
 * @property {string | null} sender
 * @property {string} time
 */
/** @typedef {NotificationFrame | { type: "unread", count: number }} Frame */

const STORAGE_KEY = "teahouse-notified";
const REMEMBERED = 50;
const SHOWN_MS = 12_000;
/** A tap this soon was meant for whatever the toast now covers. */
const TAP_DELAY_MS = 600;
/** Time to hear the sound and read why the page changes. */
const LEAVE_DELAY_MS = 900;
/** Time to see how the match that kept the player has ended. */
const RESULT_DELAY_MS = 5000;
/** A hidden tab waits this long, so that a visible one can take the notification. */
const HIDDEN_DELAY_MS = 1500;
const PING_AFTER_MS = 60_000;
const FINAL_CLOSE_CODES = [4401, 4403, 4429];

const root = document.querySelector("aside.notification-toast");
const bell = document.querySelector(".bell b");
/** @type {NotificationFrame[]} The first one is in the toast. */
let queue = [];
let unreadCount = 0;
let isInMatch = false;
let timer = 0;

/** @param {Frame} frame */
export function receiveNotification(frame) {
  if (frame.type === "unread") setUnreadCount(frame.count);
  else if (document.hidden) setTimeout(() => accept(frame), HIDDEN_DELAY_MS);
  else accept(frame);
}

/**
 * Say whether the user is playing a match on this page. No round takes them away from it.
 * @param {boolean} value
 */
export function setInMatch(value) {
  const hasEnded = isInMatch && !value;
  isInMatch = value;
  if (hasEnded && queue[0]?.kind === "round") timer = setTimeout(act, RESULT_DELAY_MS);
  else if (value && queue[0]?.kind === "round") clearTimeout(timer);
}

export function listenForNotifications() {
  if (!root) return;
  new ReconnectingSocket({
    path: () => `/ws/me?unread=1${document.querySelector("[data-presence]") ? "&presence=1" : ""}`,
    pingAfterMs: PING_AFTER_MS,
    onFrame: (frame) => {
      if (frame.type === "notification" || frame.type === "unread") receiveNotification(frame);
      else if (frame.type === "presence")
        dispatchEvent(new CustomEvent("presence", { detail: frame }));
    },
    onDisconnect: (code) => !FINAL_CLOSE_CODES.includes(code),
  });
}

/** @param {NotificationFrame} notification */
function accept(notification) {
  const isHere = notification.url === location.pathname && notification.kind !== "friend_request";
  if (isHere) markRead(notification);
  if (!claim(notification) || isHere) return;
  if (notification.kind === "friend") dispatchEvent(new Event("friendadded"));
  const isRound = notification.kind === "round";
  playEffect(isRound ? "spring" : "turn");
  queue = isRound ? [notification, ...queue] : [...queue, notification];
  if (queue[0] === notification) show();
}

/**
 * Return whether no tab has shown it yet. So Back does not send a player to their table again.
 * @param {NotificationFrame} notification
 */
function claim({ id, time }) {
  const shown = readShown();
  if (shown.includes(id + time)) return false;
  writeShown([id + time, ...shown.slice(0, REMEMBERED)]);
  return true;
}

/** Leave to the next page the rounds to which this one has not yet taken the player. */
function releaseRounds() {
  const keys = queue.filter(({ kind }) => kind === "round").map(({ id, time }) => id + time);
  if (keys.length) writeShown(readShown().filter((key) => !keys.includes(key)));
  queue = [];
  show();
}

/** @returns {string[]} */
function readShown() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]");
  } catch {
    return [];
  }
}

/** @param {string[]} keys */
function writeShown(keys) {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(keys));
  } catch {
    // Storage is blocked. The server sends no notification again once it is read.
  }
}

function show() {
  const [notification] = queue;
  if (!root) return;
  const toast = find(root, "div", HTMLElement);
  clearTimeout(timer);
  toast.hidden = !notification;
  if (!notification) return;
  find(toast, "p", HTMLElement).textContent = notification.message;
  find(toast, ".primary", HTMLElement).textContent = notification.action;
  fitTopBar();
  toast.setAttribute("aria-disabled", "true");
  setTimeout(() => toast.removeAttribute("aria-disabled"), TAP_DELAY_MS);
  if (notification.kind !== "round") timer = setTimeout(hideUnlessInUse, SHOWN_MS);
  else if (!isInMatch) timer = setTimeout(act, LEAVE_DELAY_MS);
}

function fitTopBar() {
  const bar = document.querySelector(".top-bar");
  if (bar && root instanceof HTMLElement)
    root.style.setProperty("--bar-height", `${bar.clientHeight}px`);
}

function hideUnlessInUse() {
  if (document.hidden || root?.matches(":focus-within")) timer = setTimeout(hideUnlessInUse, 3000);
  else showNext();
}

function showNext() {
  queue.shift();
  show();
}

async function act() {
  const [notification] = queue;
  if (!notification) return;
  showNext();
  markRead(notification);
  if (notification.kind === "friend_request") {
    const { ok } = await request("POST", "/api/me/friends", { name: notification.sender });
    if (ok) dispatchEvent(new Event("friendadded"));
    // One that cannot be accepted leads to the friends page, but never out of a match.
    if (ok || isInMatch) return;
  }
  location.assign(notification.url);
}

/** @param {NotificationFrame} notification */
function markRead({ id }) {
  setUnreadCount(Math.max(0, unreadCount - 1));
  request("POST", "/api/me/notifications/read", { ids: [id] });
}

/** @param {number} count */
function setUnreadCount(count) {
  unreadCount = count;
  if (!(bell instanceof HTMLElement)) return;
  bell.hidden = count === 0;
  bell.textContent = count > 99 ? "99+" : String(count);
}

root?.addEventListener("click", ({ target }) => {
  const [notification] = queue;
  if (!(notification && target instanceof Element && target.closest("button"))) return;
  if (target.closest("[aria-disabled]")) return;
  if (target.closest(".primary")) act();
  else {
    markRead(notification);
    showNext();
  }
});

addEventListener("pagehide", releaseRounds);
addEventListener("resize", fitTopBar);
if (!document.querySelector("table-page")) listenForNotifications();
