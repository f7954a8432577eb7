// People who keep the home page open, as `people.py` has stored them.

import { Socket } from "./socket.js";
import { recordFault, stats } from "./stats.js";

const PING_MS = 60_000;
const AWAY_MS = 8000;

export class Person {
  #port;
  #token;
  /** @type {Socket | null} */
  #socket = null;

  /** @param {number} port @param {number} number */
  constructor(port, number) {
    this.#port = port;
    this.#token = `person-${number}`;
    const ping = () => this.#socket?.send('{"type":"ping"}');
    setTimeout(() => setInterval(ping, PING_MS) && ping(), PING_MS * Math.random());
  }

  /** @returns {Promise<void>} resolves on the first list of friends, or on a refusal */
  arrive() {
    return new Promise((resolve) => {
      const socket = new Socket(this.#port, "/ws/me?unread=1&presence=1", this.#token, {
        onMessage: (frame) => {
          if (!frame.includes('"presence"')) return;
          stats.count("frames");
          this.#socket = socket;
          resolve();
        },
        onDrop(reason) {
          recordFault(`dropped people (${reason})`);
          resolve();
        },
      });
    });
  }

  /** Go offline for long enough to be seen to, and come back: two changes. */
  stepOut() {
    if (!this.#socket) return;
    this.#socket.close();
    this.#socket = null;
    setTimeout(() => this.arrive(), AWAY_MS);
  }
}
