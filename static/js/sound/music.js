/** Slow music that never repeats: a zither wandering on five notes. */

import { preferences } from "../preferences.js";
import { pluck } from "./instruments.js";

const BAR_SECONDS = 3.2;
const RHYTHMS = [
  [0, 0.25, 0.5],
  [0, 0.375, 0.5, 0.75],
  [0, 0.125, 0.25, 0.5],
];
const BASS = [0, 4, 1, 3];

/** It is silent until the reader switches it on. */
export function startMusic() {
  let [bar, step] = [0, 8];
  setInterval(() => {
    if (!preferences.music || document.hidden) return;
    const closesPhrase = bar % BASS.length === BASS.length - 1;
    const rhythm = closesPhrase ? [0] : (RHYTHMS[Math.floor(Math.random() * RHYTHMS.length)] ?? []);
    pluck(BASS[bar++ % BASS.length] ?? 0, 0, 0.05);
    for (const beat of rhythm) {
      step = Math.max(5, Math.min(13, step + Math.floor(Math.random() * 5) - 2));
      pluck(step, beat * BAR_SECONDS, 0.06);
    }
  }, 1000 * BAR_SECONDS);
}
