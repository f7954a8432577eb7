/** A WebSocket that detects a dead connection and reconnects. */

const PING_AFTER_MS = 4000;
const PONG_TIMEOUT_MS = 5000;
const FIRST_RETRY_MS = 400;
const MAX_RETRY_MS = 4000;

/**
 * @typedef {object} Handlers
 * @property {() => string} path called for each connection attempt
 * @property {(frame: any) => void} onFrame
 * @property {(code: number) => boolean} onDisconnect returns whether to reconnect
 */

export class ReconnectingSocket {
  #handlers;
  /** @type {WebSocket | null} */
  #socket = null;
  #retryMs = FIRST_RETRY_MS;
  #timer = 0;
  #isStopped = false;

  /** @param {Handlers} handlers */
  constructor(handlers) {
    this.#handlers = handlers;
    const checkConnection = () => {
      if (document.hidden || this.#isStopped) return;
      if (this.#socket) this.#ping();
      else this.#connect();
    };
    document.addEventListener("visibilitychange", checkConnection);
    addEventListener("online", checkConnection);
    addEventListener("pageshow", checkConnection);
    this.#connect();
  }

  /**
   * @param {object} message
   * @returns {boolean} whether it was sent
   */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  #connect() {
    const socket = new WebSocket(location.origin.replace("http", "ws") + this.#handlers.path());
    socket.onmessage = (event) => {
      const frame = JSON.parse(event.data);
      if (frame.type !== "error") this.#retryMs = FIRST_RETRY_MS;
      this.#schedule(() => this.#ping(), PING_AFTER_MS);
      this.#handlers.onFrame(frame);
    };
    socket.onclose = (event) => this.#handleClose(event.code);
    this.#socket = socket;
    this.#schedule(() => this.#handleClose(0), 2 * PONG_TIMEOUT_MS);
  }

  /** Test the connection with a message, because scripts cannot see WebSocket's own pings. */
  #ping() {
    if (this.send({ type: "ping" })) this.#schedule(() => this.#handleClose(0), PONG_TIMEOUT_MS);
  }

  /** @param {number} code */
  #handleClose(code) {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onmessage = null;
      this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = null;
    }
    this.#isStopped = !this.#handlers.onDisconnect(code);
    if (this.#isStopped) return;
    // The jitter keeps all clients from reconnecting to a restarted server at once.
    this.#schedule(() => this.#connect(), this.#retryMs * (0.5 + Math.random() / 2));
    this.#retryMs = Math.min(2 * this.#retryMs, MAX_RETRY_MS);
  }

  /**
   * Set the one timer, replacing whatever it was waiting for.
   * @param {() => void} callback
   * @param {number} ms
   */
  #schedule(callback, ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(callback, ms);
  }
}
