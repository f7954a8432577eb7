/** A friend's row, and the frames that change it. A page with `[data-presence]` is sent them. */

import { html } from "../dom.js";
import { GAMES } from "../games/index.js";
import { gettext } from "../text.js";

/**
 * @typedef {object} Friend
 * @property {number} id
 * @property {string} name
 * @property {string} avatar
 * @property {boolean} online
 * @property {string | null} table
 * @property {string | null} game
 * @property {"join" | "watch" | null} action
 */

/** @param {(frame: { complete: boolean, friends: Friend[] }) => void} listener */
export function onPresence(listener) {
  addEventListener("presence", (event) => listener(/** @type {CustomEvent} */ (event).detail));
}

/** @param {Friend} friend */
export function createRow({ id, name, avatar, online, table, game, action }) {
  const profile = `/players/${id}/`;
  const place = table ? `${GAMES[game ?? ""]?.title} ${table}` : gettext("Online");
  const label = { join: gettext("Join"), watch: gettext("Watch") };
  return html(
    "li",
    { class: "list-item", "data-friend": id, "data-online": online },
    html(
      "a",
      { class: "person", href: profile },
      html("img", { class: "avatar", src: avatar, alt: "", width: 40, height: 40 }),
      html(
        "span",
        { class: "list-text" },
        html("b", {}, html("bdi", {}, name)),
        html("small", {}, online ? place : gettext("Offline")),
      ),
    ),
    online && action
      ? html("a", { class: "button", href: `/t/${table}` }, label[action])
      : html("a", { class: "button", href: `${profile}#challenge` }, gettext("Challenge")),
  );
}
