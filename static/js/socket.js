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
 * @property {number} [pingAfterMs] how long a silence may last before the connection is tested
 * @property {() => boolean} [isBusy] whether a reload now would cost the player something
 */

/**
 * Open a socket, and keep its events until it is given handlers.
 * @param {string} path
 */
function openSocket(path) {
  const socket = new WebSocket(location.origin.replace("http", "ws") + path);
  /** @type {(MessageEvent | CloseEvent)[]} */
  const events = [];
  socket.onmessage = (event) => events.push(event);
  socket.onclose = (event) => events.push(event);
  return { path, socket, events };
}

// A page that names its socket, and loads this module `async`, connects while the rest arrives.
const earlyPath = document.querySelector("meta[name=socket]")?.getAttribute("content");
let early = earlyPath ? openSocket(earlyPath) : null;

export class ReconnectingSocket {
  #handlers;
  /** @type {WebSocket | null} */
  #socket = null;
  #retryMs = FIRST_RETRY_MS;
  #timer = 0;
  #isStopped = false;
  /** Whether the socket is new, or has had no frame since the last message was sent. */
  #isWaiting = true;
  #hasDropped = false;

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
    addEventListener("beforereload", (event) => {
      if (!this.#isStopped && (this.#isWaiting || handlers.isBusy?.())) event.preventDefault();
    });
    this.#connect();
  }

  /**
   * @param {object} message
   * @returns {boolean} whether it was sent
   */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    this.#isWaiting = true;
    return true;
  }

  #connect() {
    const path = this.#handlers.path();
    if (early?.path !== path) early?.socket.close();
    const { socket, events } = early?.path === path ? early : openSocket(path);
    early = null;
    socket.onmessage = (event) => this.#handleEvent(event);
    socket.onclose = (event) => this.#handleEvent(event);
    // In microtasks, so that the caller's constructor has finished, and no newer event comes first.
    for (const event of events) queueMicrotask(() => this.#handleEvent(event));
    this.#socket = socket;
    this.#schedule(() => this.#handleClose(0), 2 * PONG_TIMEOUT_MS);
  }

  /** @param {MessageEvent | CloseEvent} event */
  #handleEvent(event) {
    if ("code" in event) {
      this.#handleClose(event.code);
      return;
    }
    const frame = JSON.parse(event.data);
    if (frame.type !== "error") this.#retryMs = FIRST_RETRY_MS;
    if (this.#hasDropped) dispatchEvent(new Event("serverchange"));
    this.#hasDropped = this.#isWaiting = false;
    this.#schedule(() => this.#ping(), this.#handlers.pingAfterMs ?? PING_AFTER_MS);
    this.#handlers.onFrame(frame);
  }

  /** Test the connection with a message, because scripts cannot see WebSocket's own pings. */
  #ping() {
    if (this.send({ type: "ping" })) this.#schedule(() => this.#handleClose(0), PONG_TIMEOUT_MS);
  }

  /** @param {number} code */
  #handleClose(code) {
    clearTimeout(this.#timer);
    this.#hasDropped = this.#isWaiting = true;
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
