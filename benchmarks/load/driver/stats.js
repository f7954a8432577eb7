// The driver's measurements: faults over its whole life, and all else within one window.

/** @type {Record<string, number>} */
export const faults = {};

/** @param {string} kind */
export function recordFault(kind, count = 1) {
  if (count) faults[kind] = (faults[kind] ?? 0) + count;
}

class WindowStats {
  #from = Infinity;
  #until = Infinity;
  /** @type {number[]} */
  #delays = [];
  #counts = { moves: 0, matches: 0, frames: 0, tables: 0 };

  open() {
    this.#from = performance.now();
    this.#until = Infinity;
    this.#delays = [];
    this.#counts = { moves: 0, matches: 0, frames: 0, tables: 0 };
  }

  close() {
    this.#until = performance.now();
  }

  /** @param {number} time */
  covers(time) {
    return this.#from <= time && time < this.#until;
  }

  /** @param {"moves" | "matches" | "frames" | "tables"} what */
  count(what) {
    if (this.#until === Infinity) this.#counts[what]++;
  }

  /** @param {number} due */
  recordMove(due) {
    this.count("moves");
    if (this.covers(due)) this.#delays.push(performance.now() - due);
  }

  /** @param {number[]} unshown due times of moves not yet shown; their delay so far counts */
  summary(unshown) {
    const now = performance.now();
    const delays = Float64Array.from([...this.#delays, ...unshown.map((due) => now - due)]).sort();
    const quantile = (/** @type {number} */ q) => delays[Math.ceil(q * delays.length) - 1] ?? 0;
    return {
      ...this.#counts,
      seconds: (this.#until - this.#from) / 1000,
      due: delays.length,
      unshown: unshown.length,
      p50: quantile(0.5),
      p99: quantile(0.99),
      longest: quantile(1),
    };
  }
}

export const stats = new WindowStats();
