/** The friends page: keeps the statuses up to date, and saves "Appear offline" at once. */

import { find } from "../dom.js";
import { createRow, onPresence } from "./presence.js";

const form = find(document, ".appear-offline", HTMLFormElement);
const box = find(form, "[type=checkbox]", HTMLInputElement);

box.addEventListener("change", async () => {
  const isWanted = box.checked;
  const response = await fetch(form.action, {
    method: "POST",
    body: new FormData(form),
    keepalive: true,
  }).catch(() => null);
  if (response?.status !== 204) box.checked = !isWanted;
});

// Rows stay where they are, so that none moves from under a finger.
onPresence(({ complete, friends }) => {
  for (const row of document.querySelectorAll("[data-friend]")) {
    const id = Number(row.getAttribute("data-friend"));
    const status = friends.find((friend) => friend.id === id);
    if (!status && !complete) continue;
    const name = find(row, "bdi", HTMLElement).textContent ?? "";
    const avatar = find(row, "img", HTMLImageElement).getAttribute("src") ?? "";
    const offline = { id, name, avatar, online: false, table: null, game: null, action: null };
    const updated = createRow(status ?? offline);
    const [was, is] = [row, updated].map((each) => find(each, "small", HTMLElement).textContent);
    const [before, after] = [row, updated].map((each) => each.lastElementChild?.textContent);
    if (was !== is || before !== after) row.replaceWith(updated);
  }
});

addEventListener("friendadded", () => {
  if (!document.activeElement?.matches("input")) location.reload();
});
