/** The table's sound effects. */

import { preferences } from "../preferences.js";
import { noise, pluck, tone } from "./instruments.js";

/** @param {number[]} steps */
function phrase(steps) {
  for (const [beat, step] of steps.entries()) pluck(step, 0.25 + 0.11 * beat, 0.16);
}

const EFFECTS = {
  deal() {
    for (let card = 0; card < 9; card++)
      noise(3500, { at: 0.05 * card, seconds: 0.07, volume: 0.2 });
  },
  card: () => noise(2400, { seconds: 0.12, volume: 0.5 }),
  call: () => tone(330, { seconds: 0.12, volume: 0.2, glideTo: 260 }),
  stone() {
    noise(1800, { seconds: 0.05, volume: 0.7 });
    tone(520, { seconds: 0.08, volume: 0.25, glideTo: 380 });
  },
  capture: () => tone(700, { seconds: 0.3, volume: 0.25, glideTo: 220 }),
  bomb() {
    noise(160, { seconds: 0.9, volume: 1 });
    tone(110, { seconds: 0.7, volume: 0.6, glideTo: 35 });
  },
  rocket() {
    tone(300, { seconds: 0.5, volume: 0.25, glideTo: 1800 });
    noise(200, { at: 0.35, seconds: 0.9, volume: 1 });
  },
  spring: () => phrase([7, 8, 10, 11, 12, 13, 15]),
  turn: () => pluck(13, 0.15, 0.14),
  win: () => phrase([8, 10, 12, 15]),
  loss: () => phrase([9, 7, 4]),
};

/** @typedef {keyof typeof EFFECTS} Effect */

/** @param {Effect} effect */
export function playEffect(effect) {
  if (preferences.effects) EFFECTS[effect]();
}
