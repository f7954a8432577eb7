// A minimal WebSocket client, which uses little CPU and needs no install.

import { randomBytes } from "node:crypto";
import { connect } from "node:net";

const [FINAL, TEXT, CLOSE, PING, PONG] = [0x80, 1, 8, 9, 10];
const MASK = randomBytes(4);
const KEY = randomBytes(16).toString("base64");
const GOING_AWAY = Buffer.from([0x03, 0xe9]);
const readBuffer = Buffer.allocUnsafe(2 ** 18);

/**
 * @typedef {object} Listener
 * @property {() => void} [onOpen]
 * @property {(frame: Buffer) => void} onMessage The buffer is reused after the call.
 * @property {(reason: string) => void} onDrop
 */

export class Socket {
  #connection;
  #listener;
  #isOpen = false;
  #isOver = false;
  /** @type {Buffer | null} */
  #unread = null;

  /**
   * @param {number} port
   * @param {string} path
   * @param {string | undefined} token
   * @param {Listener} listener
   */
  constructor(port, path, token, listener) {
    this.#listener = listener;
    const onread = { buffer: readBuffer, callback: this.#read.bind(this) };
    this.#connection = connect({ host: "127.0.0.1", port, noDelay: true, onread });
    this.#connection.on("error", (/** @type {NodeJS.ErrnoException} */ error) => {
      this.#drop(error.code ?? error.message);
    });
    this.#connection.on("close", () => this.#drop("hung up"));
    const request = [
      `GET ${path} HTTP/1.1`,
      `Host: 127.0.0.1:${port}`,
      "Connection: Upgrade",
      "Upgrade: websocket",
      "Sec-WebSocket-Version: 13",
      `Sec-WebSocket-Key: ${KEY}`,
      ...(token ? [`Authorization: Bearer ${token}`] : []),
    ];
    this.#connection.write(`${request.join("\r\n")}\r\n\r\n`);
  }

  /** @param {string} text */
  send(text) {
    this.#write(TEXT, Buffer.from(text));
  }

  close() {
    this.#write(CLOSE, GOING_AWAY);
    this.#isOver = true;
    this.#connection.end();
  }

  /** @param {number} opcode @param {Buffer} payload */
  #write(opcode, payload) {
    if (this.#isOver) return;
    const size = payload.length;
    const start = size < 126 ? 6 : 8;
    const frame = Buffer.allocUnsafe(start + size);
    frame[0] = FINAL | opcode;
    frame[1] = 0x80 | Math.min(size, 126);
    if (size >= 126) frame.writeUInt16BE(size, 2);
    frame.set(MASK, start - 4);
    for (let i = 0; i < size; i++) frame[start + i] = (payload[i] ?? 0) ^ (MASK[i & 3] ?? 0);
    this.#connection.write(frame);
  }

  /** @param {number} size */
  #read(size) {
    const fresh = readBuffer.subarray(0, size);
    const bytes = this.#unread ? Buffer.concat([this.#unread, fresh]) : fresh;
    let at = 0;
    while (at < bytes.length && !this.#isOver) {
      const next = this.#isOpen ? this.#readFrame(bytes, at) : this.#readHandshake(bytes);
      if (next === at) break;
      at = next;
    }
    this.#unread = at < bytes.length && !this.#isOver ? Buffer.from(bytes.subarray(at)) : null;
    return true;
  }

  /** @param {Buffer} bytes @returns {number} where the unread bytes start */
  #readHandshake(bytes) {
    const end = bytes.indexOf("\r\n\r\n");
    if (end < 0) return 0;
    const status = bytes.toString("latin1", 9, 12);
    this.#isOpen = status === "101";
    if (this.#isOpen) this.#listener.onOpen?.();
    else this.#drop(`HTTP ${status}`);
    return end + 4;
  }

  /** @param {Buffer} bytes @param {number} at @returns {number} where the unread bytes start */
  #readFrame(bytes, at) {
    let size = bytes[at + 1] ?? 0;
    const start = at + (size < 126 ? 2 : size === 126 ? 4 : 10);
    if (start > bytes.length) return at;
    if (size >= 126) size = size === 126 ? bytes.readUInt16BE(at + 2) : bytes.readUInt32BE(at + 6);
    if (start + size > bytes.length) return at;
    const payload = bytes.subarray(start, start + size);
    const kind = bytes.readUInt8(at) ^ FINAL;
    if (kind === TEXT) this.#listener.onMessage(payload);
    else if (kind === PING) this.#write(PONG, payload);
    else if (kind === CLOSE) this.#drop(`close ${size ? payload.readUInt16BE() : 1005}`);
    else this.#drop("a binary or fragmented frame");
    return start + size;
  }

  /** @param {string} reason */
  #drop(reason) {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#connection.destroy();
    this.#listener.onDrop(reason);
  }
}
