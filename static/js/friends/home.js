/** The home page's list of the friends who are online, kept up to date by `/ws/me`. */

import { find, renderIfChanged } from "../dom.js";
import { createRow, onPresence } from "./presence.js";

/** @typedef {import("./presence.js").Friend} Friend */

const MAX_SHOWN = 6;

const list = find(document, "[data-presence]", HTMLElement);
const emptyState = find(document, "[data-presence] + p", HTMLElement);
/** @type {Map<number, Friend>} */
const online = new Map();

/** @param {{ complete: boolean, friends: Friend[] }} frame */
function update({ complete, friends }) {
  if (complete) online.clear();
  for (const friend of friends) {
    if (friend.online) online.set(friend.id, friend);
    else online.delete(friend.id);
  }
  const shown = [...online.values()]
    .sort((a, b) => Number(!a.table) - Number(!b.table))
    .slice(0, MAX_SHOWN);
  renderIfChanged(list, shown, () => shown.map(createRow));
  emptyState.hidden = shown.length > 0;
}

const initial = find(document, "#online-friends", HTMLElement).textContent ?? "[]";
update({ complete: true, friends: JSON.parse(initial) });
onPresence(update);
