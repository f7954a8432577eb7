/** A player's points after a match, and how far it is to their next title. */

import { html, tag } from "../dom.js";
import { gettext } from "../text.js";

/** @typedef {{ name: string, points: number }} Title */
/** @typedef {{ points: number, title: Title, next_title: Title | null, promoted: boolean }} Balance */

/** @param {Balance} balance */
export function createBalance({ points, title, next_title: next, promoted }) {
  const remaining =
    next && gettext("%(points)s to %(title)s", { points: next.points - points, title: next.name });
  return html(
    "div",
    { class: "balance" },
    html("span", {}, `${gettext("Your points")} `, html("b", {}, String(points).replace("-", "−"))),
    html(
      "span",
      { class: "titles" },
      promoted
        ? tag(gettext("New title: %(title)s", { title: title.name }), "strong")
        : html("span", { class: "current-title" }, title.name),
      remaining && html("span", {}, remaining),
    ),
    next &&
      html("progress", {
        value: Math.max(0, points - title.points),
        max: next.points - title.points,
        "aria-label": remaining,
      }),
  );
}
