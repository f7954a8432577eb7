/** A WebSocket that notices when it is dead, and comes back by itself. */

const PING_AFTER_MS = 4000;
const GIVE_UP_AFTER_MS = 5000;
const FIRST_RETRY_MS = 400;
const LONGEST_RETRY_MS = 4000;

/**
 * @typedef {object} Handlers
 * @property {() => string} path asked again for each attempt
 * @property {(frame: any) => void} onFrame
 * @property {(code: number) => boolean} onDrop returns whether to try again
 */

export class LastingSocket {
  #handlers;
  /** @type {WebSocket | null} */
  #socket = null;
  #retryMs = FIRST_RETRY_MS;
  #timer = 0;
  #ended = false;

  /** @param {Handlers} handlers */
  constructor(handlers) {
    this.#handlers = handlers;
    const wake = () => {
      if (document.hidden || this.#ended) return;
      if (this.#socket) this.#probe();
      else this.#open();
    };
    document.addEventListener("visibilitychange", wake);
    addEventListener("online", wake);
    addEventListener("pageshow", wake);
    this.#open();
  }

  /**
   * @param {object} message
   * @returns {boolean} whether it went out
   */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  #open() {
    const socket = new WebSocket(location.origin.replace("http", "ws") + this.#handlers.path());
    socket.onmessage = (event) => {
      const frame = JSON.parse(event.data);
      if (frame.type !== "error") this.#retryMs = FIRST_RETRY_MS;
      this.#later(() => this.#probe(), PING_AFTER_MS);
      this.#handlers.onFrame(frame);
    };
    socket.onclose = (event) => this.#drop(event.code);
    this.#socket = socket;
    this.#later(() => this.#drop(0), 2 * GIVE_UP_AFTER_MS);
  }

  /** A page cannot see WebSocket's own pings, so it tests the line itself. */
  #probe() {
    if (this.send({ type: "ping" })) this.#later(() => this.#drop(0), GIVE_UP_AFTER_MS);
  }

  /** @param {number} code */
  #drop(code) {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onmessage = null;
      this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = null;
    }
    this.#ended = !this.#handlers.onDrop(code);
    if (this.#ended) return;
    // The jitter keeps a whole hall from knocking at a restarted server at once.
    this.#later(() => this.#open(), this.#retryMs * (0.5 + Math.random() / 2));
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
  }

  /**
   * @param {() => void} next
   * @param {number} ms
   */
  #later(next, ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(next, ms);
  }
}
