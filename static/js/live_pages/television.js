/** The television view: turns the pages of a list that is longer than the screen. */

import { find } from "../dom.js";
import "./live.js";

const PAGE_MS = 8000;

const screen = find(document, ".screen", HTMLElement);

/** A list flows into columns, and those that do not fit lie to its right. */
function turnPages() {
  for (const list of document.querySelectorAll(".paged")) {
    const gap = Number.parseFloat(getComputedStyle(list).columnGap);
    const width = list.getBoundingClientRect().width + gap;
    const count = Math.ceil((list.scrollWidth - 2) / width);
    const page = Math.floor(Date.now() / PAGE_MS) % count;
    list.scrollLeft = page * width;
    const label = list.parentElement?.querySelector(".page-number");
    label?.replaceChildren(count > 1 ? `${page + 1} / ${count}` : "");
  }
}

/** The QR code is outside the section that the socket replaces, which says how large it is. */
function update() {
  screen.dataset.poster = find(screen, ".screen-layout", HTMLElement).dataset.poster ?? "";
  turnPages();
}

function keepScreenOn() {
  if (!document.hidden) Reflect.get(navigator, "wakeLock")?.request("screen").catch(Boolean);
}

screen.addEventListener("update", update);
document.addEventListener("visibilitychange", keepScreenOn);
setInterval(turnPages, 1000);
update();
keepScreenOn();
