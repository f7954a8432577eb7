/** Draws the evening's score as a picture, and shows it in a sheet to share or save. */

import { button, find, html } from "../dom.js";
import { createAvatar, displayName, withBotLabel } from "../players.js";
import { gettext } from "../text.js";
import { closeOnBackdropClick } from "./dialogs.js";
import { formatTotal, rankPlayers } from "./score.js";

/** @typedef {import("./types.js").State} State */

const WIDTH = 1080;
const BANNER_HEIGHT = 480;
const ROWS_TOP = 760;
const ROW_HEIGHT = 150;
const MARGIN = 90;
// A picture is seen on other screens, so it has the light colours in both schemes.
const [PAPER, INK, MUTED, RULE] = ["#fffaf0", "#2b2620", "#6c6151", "#ddd0b4"];
const [GAIN, LOSS, LEADER] = ["#1f6b45", "#a93224", "#fbeecb"];

/**
 * Return a loaded image, or null if it cannot be loaded.
 * @param {string} source
 */
async function loadImage(source) {
  const image = Object.assign(new Image(), { src: source });
  return image.decode().then(
    () => image,
    () => null,
  );
}

/**
 * Write a line of text, cut short if it is wider than `room`.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {[number, number]} at
 * @param {{ font: string, colour: string, align?: CanvasTextAlign, room?: number }} style
 */
function write(context, text, at, { font, colour, align = "center", room = WIDTH - 2 * MARGIN }) {
  Object.assign(context, { font, fillStyle: colour, textAlign: align, textBaseline: "middle" });
  const characters = [...text];
  let line = text;
  while (context.measureText(line).width > room && characters.pop())
    line = `${characters.join("")}…`;
  context.fillText(line, ...at);
  return context.measureText(line).width;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {HTMLImageElement} image
 * @param {number} x
 * @param {number} y
 */
function drawAvatar(context, image, x, y) {
  context.save();
  context.beginPath();
  context.arc(x, y, 52, 0, 2 * Math.PI);
  context.clip();
  context.drawImage(image, x - 52, y - 52, 104, 104);
  context.restore();
}

/**
 * @param {State} state
 * @param {string} subtitle
 */
async function drawScore(state, subtitle) {
  const players = rankPlayers(state);
  const { banner, site = "" } = find(document, "result-sheet", HTMLElement).dataset;
  const sealName = document.documentElement.lang === "zh-hans" ? "won-simplified" : "won";
  const [picture, seal, ...avatars] = await Promise.all(
    [
      banner ?? "",
      new URL(`../../img/result/${sealName}.svg`, import.meta.url).href,
      ...players.map((player) => createAvatar(player).getAttribute("src") ?? ""),
    ].map(loadImage),
  );
  const canvas = document.createElement("canvas");
  canvas.width = WIDTH;
  canvas.height = ROWS_TOP + players.length * ROW_HEIGHT + 170;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const style = getComputedStyle(document.documentElement);
  const [serif, sans] = [style.getPropertyValue("--heading-font"), style.fontFamily];

  context.fillStyle = PAPER;
  context.fillRect(0, 0, WIDTH, canvas.height);
  if (picture) context.drawImage(picture, 0, 30, 1200, 533, 0, 0, WIDTH, BANNER_HEIGHT);
  write(context, gettext("The evening's score"), [WIDTH / 2, 590], {
    font: `700 76px ${serif}`,
    colour: INK,
  });
  write(context, subtitle, [WIDTH / 2, 680], { font: `36px ${sans}`, colour: MUTED });

  players.forEach((player, place) => {
    const top = ROWS_TOP + place * ROW_HEIGHT;
    const middle = top + ROW_HEIGHT / 2;
    const isLeader = player.total > 0 && player.total === players[0]?.total;
    context.fillStyle = isLeader ? LEADER : RULE;
    context.fillRect(MARGIN - 30, top, WIDTH - 2 * MARGIN + 60, isLeader ? ROW_HEIGHT : 2);
    const avatar = avatars[place];
    if (avatar) drawAvatar(context, avatar, MARGIN + 52, middle);
    const total = formatTotal(player.total, state.table.stake);
    const totalWidth = write(context, total, [WIDTH - MARGIN, middle], {
      font: `700 60px ${sans}`,
      colour: [LOSS, MUTED, GAIN][Math.sign(player.total) + 1] ?? MUTED,
      align: "right",
    });
    const [left, right] = [MARGIN + 134, WIDTH - MARGIN - totalWidth - 30];
    const name = withBotLabel(displayName(player), player.program);
    const nameWidth = write(context, name, [left, middle], {
      font: `600 50px ${sans}`,
      colour: INK,
      align: "left",
      room: right - left - (isLeader ? 110 : 0),
    });
    if (isLeader && seal) context.drawImage(seal, left + nameWidth + 24, middle - 42, 84, 84);
  });

  // The table's code is left out, as the picture travels further than an invitation should.
  write(context, `${site} · ${location.host}`, [WIDTH / 2, canvas.height - 85], {
    font: `34px ${serif}`,
    colour: MUTED,
  });
  return canvas;
}

/**
 * Show the picture first: a share sheet needs a fresh tap, and WeChat saves only by a long press.
 * @param {State} state
 * @param {number} matches how many the table has played
 */
export async function showScorePicture(state, matches) {
  const now = new Date();
  const subtitle = [
    find(document, "waiting-room h2", HTMLElement).textContent,
    gettext("%(count)s matches", { count: matches }),
    now.toLocaleDateString(document.documentElement.lang, { dateStyle: "long" }),
  ].join(" · ");
  const canvas = await drawScore(state, subtitle);
  /** @type {Blob | null} */
  const blob = await new Promise((resolve) => canvas.toBlob(resolve));
  const name = `score-${now.toLocaleDateString("sv")}.png`;
  const files = blob ? [new File([blob], name, { type: blob.type })] : [];
  const canShare = navigator.canShare?.({ files });
  // Closing the share sheet rejects. After any other failure, Save is still there.
  const share = () => navigator.share({ files }).catch(() => {});
  const source = canvas.toDataURL();
  const totals = rankPlayers(state).map(
    (player) => `${displayName(player)} ${formatTotal(player.total, state.table.stake)}`,
  );
  const dialog = /** @type {HTMLDialogElement} */ (
    html(
      "dialog",
      { class: "score-picture", "aria-label": gettext("The evening's score") },
      html("img", { src: source, alt: `${subtitle}: ${totals.join(", ")}` }),
      html(
        "div",
        { class: "button-row" },
        canShare && button(gettext("Share"), share, { class: "primary" }),
        html(
          "a",
          { class: canShare ? "button" : "button primary", href: source, download: name },
          gettext("Save the picture"),
        ),
        button(gettext("Close"), () => dialog.close()),
      ),
    )
  );
  document.querySelector(".score-picture")?.remove();
  document.body.append(dialog);
  closeOnBackdropClick(dialog);
  dialog.showModal();
}
