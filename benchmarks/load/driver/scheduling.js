import { setTimeout as sleep } from "node:timers/promises";

/**
 * Call `callback` on a fixed schedule. A late call is still given the time it was due.
 * @param {number} perSecond
 * @param {(due: number, count: number) => void} callback
 * @returns {() => void} stops it
 */
export function repeatAtRate(perSecond, callback) {
  const start = performance.now();
  let count = 0;
  const due = () => start + ((count + 1) * 1000) / perSecond;
  const tick = () => {
    for (const now = performance.now(); due() <= now; count++) callback(due(), count);
    timer = setTimeout(tick, Math.ceil(due() - performance.now()));
  };
  let timer = setTimeout(tick);
  return () => clearTimeout(timer);
}

/**
 * Work on `concurrency` items at a time, and give up on the rest after `seconds`.
 * @template Item
 * @param {Item[]} items
 * @param {number} concurrency
 * @param {number} seconds
 * @param {(item: Item) => Promise<unknown>} work
 * @returns {Promise<number>} how many were not done
 */
export async function runConcurrently(items, concurrency, seconds, work) {
  const queue = items.values();
  let left = items.length;
  let isLate = false;
  const worker = async () => {
    for (const item of queue) {
      if (isLate) return;
      await work(item);
      left--;
    }
  };
  await Promise.race([
    Promise.all(Array.from({ length: concurrency }, worker)),
    sleep(seconds * 1000),
  ]);
  isLate = true;
  return left;
}

/** @param {() => boolean} condition @param {number} seconds */
export async function waitUntil(condition, seconds) {
  const deadline = performance.now() + seconds * 1000;
  do await sleep(50);
  while (!condition() && performance.now() < deadline);
}
