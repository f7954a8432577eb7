/** The socket to one table: sends commands, resends a lost move, and decides when to reconnect. */

import { DealVerifier } from "../deals/verifier.js";
import { listenForNotifications, receiveNotification, setInMatch } from "../notifications.js";
import { ReconnectingSocket } from "../socket.js";

/** @typedef {import("./types.js").Frame} Frame */

const RESENT_AFTER_RECONNECT = ["move", "check", "moves", "positions"];
const NORMAL_CLOSE = 1000;
const PERMANENT_CLOSE_CODES = [4403, 4404, 4410];
// A guest may be registering in another tab, or a crashed server's sockets may still be counted.
const TEMPORARY_CLOSE_CODES = [4401, 4429];
const MAX_REJECTIONS = 4;

export class TableConnection {
  /** Whether the player has cancelled their ready, or is leaving. */
  hasWithdrawn = false;
  #verifier;
  #socket;
  #handlers;
  /** @type {import("./types.js").State | null} */
  #state = null;
  /** @type {{ type: "move", match: string, epoch: number, ply: number, move: string } | null} */
  #sentMove = null;
  /** The last command sent, until the next frame arrives. */
  #inFlight = "";
  #isFirstState = true;
  #isLeaving = false;
  #lastError = "";
  #rejections = 0;
  /** The commitment of the last deal whose nonce was sent early. */
  #nonceSentFor = "";

  /**
   * @param {string} code
   * @param {{ onFrame(frame: Frame): void, onDisconnect(): void, onRejected(message: string): void, onSendFailed(): void }} handlers
   */
  constructor(code, handlers) {
    this.#handlers = handlers;
    this.#verifier = new DealVerifier(code);
    const askedToWatch = new URLSearchParams(location.search).get("watch") === "1";
    const id = document.querySelector("table-page")?.getAttribute("data-id");
    this.#socket = new ReconnectingSocket({
      path: () => {
        // A watcher who reconnects must not be put into a seat that has come free.
        const watching = this.#state ? this.#state.seat === null : askedToWatch;
        // The id keeps an old page from a new table that has been given the same number.
        const query = [
          id && `table=${id}`,
          watching && "watch=1",
          !askedToWatch && "notifications=1",
        ];
        return `/ws/tables/${code}?${query.filter(Boolean).join("&")}`;
      },
      onFrame: (frame) => {
        if (frame.type === "notification" || frame.type === "unread") {
          receiveNotification(frame);
          return;
        }
        this.#track(frame);
        handlers.onFrame(frame);
      },
      isBusy: () => {
        const { match, seat } = this.#state ?? {};
        const isOnClock = match?.turn === seat && typeof match?.time_left === "number";
        return isOnClock || this.#sentMove !== null;
      },
      onDisconnect: (closeCode) => {
        this.#isFirstState = true;
        this.#inFlight = "";
        this.#verifier.onDisconnect();
        if (TEMPORARY_CLOSE_CODES.includes(closeCode)) this.#rejections += 1;
        const mayRetry = this.#state !== null && this.#rejections <= MAX_REJECTIONS;
        const isFinal =
          PERMANENT_CLOSE_CODES.includes(closeCode) ||
          (TEMPORARY_CLOSE_CODES.includes(closeCode) && !mayRetry);
        if (this.#isLeaving && closeCode === NORMAL_CLOSE) this.#goBack();
        else if (isFinal) {
          handlers.onRejected(this.#lastError);
          setInMatch(false);
          listenForNotifications();
        } else {
          handlers.onDisconnect();
          return true;
        }
        return false;
      },
    });
  }

  /** The move that the server has not acknowledged yet, if any. */
  get pendingMove() {
    return this.#sentMove?.move ?? null;
  }

  /**
   * Send a command, unless the same one still awaits its answer: people tap again when it is slow.
   * @param {{ type: string } & Record<string, unknown>} message
   */
  send(message) {
    const text = JSON.stringify(message);
    if (text === this.#inFlight) return true;
    const sent = this.#socket.send(message);
    if (sent) this.#inFlight = text;
    if (!sent && !RESENT_AFTER_RECONNECT.includes(message.type)) this.#handlers.onSendFailed();
    return sent;
  }

  /**
   * Send a move. It is sent again after a reconnection, and its ply keeps it from counting twice.
   * @param {string} move
   */
  move(move) {
    const match = this.#state?.match;
    if (!match || this.#sentMove) return;
    this.#sentMove = { type: "move", match: match.id, epoch: match.epoch, ply: match.ply, move };
    this.send(this.#sentMove);
  }

  /** @param {boolean} ready */
  ready(ready) {
    this.hasWithdrawn = !ready;
    const message = { type: "ready", ready };
    if (ready)
      this.#verifier.sendNonce((nonce) => this.send({ ...message, nonce, confirms: true }));
    else this.send(message);
  }

  leave() {
    this.#isLeaving = true;
    this.hasWithdrawn = true;
    if (!this.send({ type: "leave" })) this.#goBack();
  }

  #goBack() {
    const { tournament, club } = this.#state?.table ?? {};
    location.assign(tournament?.url ?? (club ? `/clubs/${club}` : "/"));
  }

  /**
   * A tournament's next deal does not wait for Ready, so its nonce is sent at once.
   * @param {import("./types.js").State} state
   */
  #sendNonceEarly({ table, series, commitment, seat, seats }) {
    const isDue = series && series.starts_in !== null && !table.tournament?.duplicate;
    if (!isDue || !commitment || commitment === this.#nonceSentFor) return;
    this.#nonceSentFor = commitment;
    if (seats[seat ?? -1]?.ready !== false) return;
    this.#verifier.sendNonce((nonce) => this.send({ type: "ready", ready: false, nonce }));
  }

  /** @param {Frame} frame */
  #track(frame) {
    this.#inFlight = "";
    if (frame.type === "error") {
      this.#lastError = frame.message;
      this.#sentMove = null;
    } else if (frame.type === "state") {
      const [match, sent] = [frame.match, this.#sentMove];
      this.#state = frame;
      this.#verifier.observe(frame);
      setInMatch(frame.phase === "playing" && frame.seat !== null);
      this.#rejections = 0;
      if (match?.id !== sent?.match || match?.ply !== sent?.ply || match?.epoch !== sent?.epoch) {
        this.#sentMove = null;
      }
      if (this.#isFirstState && this.#sentMove) this.send(this.#sentMove);
      this.#isFirstState = false;
      this.#sendNonceEarly(frame);
      // Everyone is ready, and the table asks whether this page is still there.
      const seat = frame.seat ?? -1;
      const isAsked = frame.seats[seat]?.ready && frame.waiting_for?.includes(seat);
      if (isAsked) this.send({ type: "confirm" });
    }
  }
}
