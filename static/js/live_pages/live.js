/**
 * Keeps each `[data-section]` of a tournament's or a club's page up to date, and runs its countdown.
 *
 * The socket sends the sections as the server's templates rendered them, with users' text escaped.
 */

import { find } from "../dom.js";
import { ReconnectingSocket } from "../socket.js";
import { formatDuration } from "../text.js";
import { showLocalTimes } from "../time_zone.js";

const root = find(document, "[data-live]", HTMLElement);
const banner = find(document, ".reconnecting", HTMLElement);
/** How far the server's clock is ahead of this device's. */
let clockOffsetMs = 0;

/**
 * Change a node's children to match the model's. What stays keeps its focus and its typed text.
 * @param {Node} node
 * @param {Node} model
 */
function patchChildren(node, model) {
  const [children, wanted] = [[...node.childNodes], [...model.childNodes]];
  wanted.forEach((next, index) => {
    const child = children[index];
    if (!child) node.appendChild(next);
    else if (child.isEqualNode(next)) return;
    else if (child instanceof Element && next instanceof Element && child.tagName === next.tagName)
      patchElement(child, next);
    else child.replaceWith(next);
  });
  for (const child of children.slice(wanted.length)) child.remove();
}

/**
 * @param {Element} element
 * @param {Element} model
 */
function patchElement(element, model) {
  for (const name of element.getAttributeNames()) {
    // The reader opens a `<details>`, and it stays so.
    if (!model.hasAttribute(name) && name !== "open") element.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  patchChildren(element, model);
}

/** @param {Record<string, string>} sections */
function showSections(sections) {
  for (const [name, markup] of Object.entries(sections)) {
    const template = document.createElement("template");
    template.innerHTML = markup;
    patchChildren(find(document, `[data-section=${name}]`, HTMLElement), template.content);
  }
  markOwnRows();
  showCountdowns();
  showLocalTimes();
  root.dispatchEvent(new Event("update"));
}

/** Most sections are the same for all readers, so each page marks its own reader in them. */
function markOwnRows() {
  for (const row of root.querySelectorAll(`[data-user="${root.dataset.reader}"]`)) {
    row.setAttribute("aria-current", "true");
  }
}

function showCountdowns() {
  for (const timer of root.querySelectorAll("[data-until]")) {
    const ms = Date.parse(timer.getAttribute("data-until") ?? "") - Date.now() - clockOffsetMs;
    timer.textContent = formatDuration(Math.max(0, ms / 1000));
  }
}

markOwnRows();
setInterval(showCountdowns, 500);

new ReconnectingSocket({
  path: () => root.dataset.live ?? "",
  onFrame(frame) {
    if (frame.type !== "sections") return;
    banner.hidden = true;
    clockOffsetMs = Date.parse(frame.now) - Date.now();
    showSections(frame.sections);
  },
  onDisconnect(code) {
    // It has been deleted, or the reader may no longer see it. The page will say which.
    const isRefused = [4401, 4403, 4404].includes(code);
    if (isRefused) location.reload();
    banner.hidden = false;
    return !isRefused;
  },
});
