/** A player's points after a match, how far it is to their next title, and their practice rating. */

import { html, tag } from "../dom.js";
import { formatSigned, gettext } from "../text.js";

/** @typedef {{ name: string, points: number }} Title */
/** @typedef {{ points: number, title: Title, next_title: Title | null, promoted: boolean }} Balance */

/** @typedef {{ rating: number | null, rating_change: number | null, provisional: boolean, message: string | null }} Practice */

/** @param {Practice} practice */
export function describePractice({ rating, rating_change: change, provisional, message }) {
  const rated = `${rating}${provisional ? "?" : ""} (${formatSigned(change ?? 0)})`;
  return message ?? `${gettext("Practice rating")} ${rated}`;
}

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
