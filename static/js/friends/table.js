/** Friends at a table: whom to invite to a seat, and adding a player. Loaded when first needed. */

import { request } from "../api.js";
import { button, find, html, setChildren, tag } from "../dom.js";
import { createAvatar } from "../players.js";
import { getDialog } from "../table/dialogs.js";
import { capitalize, gettext } from "../text.js";

/**
 * Fill the empty seat's dialog with the people whom the user may invite to it.
 * @param {import("../table/types.js").State} state
 * @param {number} seat
 */
export async function showContacts(state, seat) {
  const dialog = getDialog("empty-seat");
  const path = `/api/tables/${find(document, "table-page", HTMLElement).dataset.code}/invitations`;
  const { answer } = await request("GET", "/api/me/contacts");
  /** @type {{ name: string, avatar: string, friend: boolean, online: boolean }[]} */
  const contacts = answer.contacts ?? [];
  const absent = contacts.filter(({ name }) => !state.seats.some((each) => each?.name === name));
  const rows = absent.map(({ name, avatar, friend, online }) => {
    const invite = async () => {
      if (await send(dialog, path, { name, seat })) dialog.close();
    };
    const presence = online ? gettext("Online") : gettext("Offline");
    return createRow(
      html("img", { class: "avatar", src: avatar, alt: "", width: 40, height: 40 }),
      name,
      friend ? presence : gettext("Recent opponent"),
      button(gettext("Invite"), invite),
    );
  });
  showRows(dialog, rows);
}

/**
 * Fill the dialog that offers to add these players as friends.
 * @param {import("../table/types.js").Player[]} players
 */
export async function showPlayers(players) {
  const dialog = getDialog("players");
  const { answer } = await request("GET", "/api/me/friends");
  /** @type {{ friends?: { name: string }[], outgoing?: string[] }} */
  const { friends = [], outgoing = [] } = answer;
  const labels = { friend: gettext("Friend"), outgoing: gettext("Request sent") };
  const rows = players.map((player) => {
    const { name } = player;
    const add = button(gettext("Add friend"), async () => {
      /** @type {{ relation: keyof typeof labels } | null} */
      const added = await send(dialog, "/api/me/friends", { name });
      if (!added) return;
      add.replaceWith(html("span", { class: "tag", role: "status" }, labels[added.relation]));
      find(dialog, "form button", HTMLElement).focus();
    });
    const isFriend = friends.some((friend) => friend.name === name);
    const label = isFriend ? labels.friend : outgoing.includes(name) && labels.outgoing;
    return createRow(createAvatar(player), name, "", label ? tag(label) : add);
  });
  showRows(dialog, rows);
}

/**
 * @param {Node} avatar
 * @param {string} name
 * @param {string} note
 * @param {Node} action
 */
function createRow(avatar, name, note, action) {
  const text = [html("b", {}, html("bdi", {}, name)), html("small", {}, note)];
  const label = html("span", { class: "list-text" }, ...text);
  return html("li", { class: "list-item" }, avatar, label, action);
}

/**
 * @param {HTMLElement} dialog
 * @param {Node[]} rows
 */
function showRows(dialog, rows) {
  find(dialog, ".errorlist", HTMLElement).textContent = "";
  setChildren(find(dialog, ".list", HTMLElement), rows);
}

/**
 * Post, and return the answer. A refusal is shown in the dialog, and gives null.
 * @param {HTMLElement} dialog
 * @param {string} path
 * @param {object} body
 */
async function send(dialog, path, body) {
  const { ok, answer } = await request("POST", path, body);
  const problem = answer.message ?? gettext("Not sent. Try again when the connection is back.");
  find(dialog, ".errorlist", HTMLElement).textContent = ok ? "" : capitalize(problem);
  return ok ? answer : null;
}
