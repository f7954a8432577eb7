/** Players' names and avatars, and the computer's levels. */

import { html } from "./dom.js";
import { gettext } from "./text.js";

/** @typedef {{ name: string, avatar: string | null, bot: boolean, program?: boolean, companion?: boolean, nickname?: string }} Player */

/** @type {Record<string, { name: string, avatar: string }>} */
const COMPUTERS = {
  Longjing: { name: gettext("Longjing"), avatar: "computer-longjing" },
  Oolong: { name: gettext("Oolong"), avatar: "computer-oolong" },
  Jasmine: { name: gettext("Jasmine"), avatar: "computer-jasmine" },
  "Pu'er": { name: gettext("Pu'er"), avatar: "computer-puer" },
};

/** @param {Player} player */
export function displayName(player) {
  if (player.nickname) return player.nickname;
  if (player.companion) return gettext("Second player");
  return (player.bot && COMPUTERS[player.name]?.name) || player.name;
}

/**
 * Append "(bot)" to a bot's name. Names may not contain brackets, so the label cannot be faked.
 * @param {string} name
 * @param {boolean | undefined} isBot
 */
export function withBotLabel(name, isBot) {
  return isBot ? gettext("%(name)s (bot)", { name }) : name;
}

/** @param {Player | null} player null for an empty seat */
export function createAvatar(player) {
  if (!player) return html("span", { class: "avatar" });
  // The second person at a screen has no account, and must not look like the first.
  const avatar = player.companion
    ? "teapot"
    : (player.avatar ?? COMPUTERS[player.name]?.avatar ?? "teapot");
  const path = avatar.startsWith("photo-") ? `/avatars/${avatar}` : `../img/avatars/${avatar}.svg`;
  const picture = new URL(path, import.meta.url);
  return html("img", { class: "avatar", src: picture.href, alt: "", width: 36, height: 36 });
}

/** @type {Record<string, string>} */
export const LEVEL_NAMES = {
  easy: gettext("Easy"),
  normal: gettext("Normal"),
  hard: gettext("Hard"),
};

export function createLevelSelect() {
  const options = Object.entries(LEVEL_NAMES).map(([value, name]) =>
    html("option", { value, selected: value === "normal" }, name),
  );
  const menu = html("select", { "aria-label": gettext("The computer's level") }, ...options);
  return /** @type {HTMLSelectElement} */ (menu);
}
