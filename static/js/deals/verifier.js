/**
 * Records what this browser sent and saw of each deal, and verifies it once the match is over.
 * The evidence is in localStorage, so that it survives a reload and other tabs share it.
 */

import { checkDeal } from "./check.js";

/** @typedef {import("../table/types.js").State} State */
/** @typedef {import("../table/types.js").Match} Match */
/** @typedef {Pick<Match, "id" | "redeal" | "ply" | "turn" | "view">} Sighting the match as this browser saw it at one moment */

/**
 * @typedef {object} DealEvidence
 * @property {string} code the table's code
 * @property {number} seat
 * @property {string | null} after the id of the table's previous match
 * @property {string} commitment as it was before the nonce was sent
 * @property {string} nonce
 * @property {boolean} [mayBeReplaced] whether another device may have sent a later nonce
 * @property {boolean} [mayBeLate] whether the deal may have started before the nonce arrived
 * @property {Sighting[]} sightings of each deal, until a card is played
 * @property {string} [round] names the duplicate round, if this is the evidence of one
 * @property {Match[]} [finished] that round's deals as they ended, to be checked after it
 */

const STORAGE_KEY = "teahouse-deals";
const MAX_STORED_DEALS = 12;

/**
 * The newest first.
 * @type {DealEvidence[]}
 */
let allEvidence = [];
let isStorageWorking = true;

function load() {
  try {
    const stored = isStorageWorking && JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "null");
    if (Array.isArray(stored)) allEvidence = stored.filter((evidence) => evidence?.sightings);
  } catch {
    // Fall back on the copy in memory.
  }
  return allEvidence;
}

/** @param {DealEvidence[]} changed */
function save(changed) {
  allEvidence = changed.slice(0, MAX_STORED_DEALS);
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(allEvidence));
  } catch {
    isStorageWorking = false;
  }
}

function createNonce() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class DealVerifier {
  #code;
  /** @type {State | null} */
  #state = null;
  /**
   * The nonces that this page has sent.
   * @type {Set<string>}
   */
  #sentNonces = new Set();

  /** @param {string} code */
  constructor(code) {
    this.#code = code;
  }

  /**
   * Send a nonce for the next deal, and record it. A second tap or tab sends the same nonce,
   * because there is no telling which of the messages the deal will use.
   * @param {(nonce: string) => boolean} send returns whether it was sent
   */
  sendNonce(send) {
    const { seat = null, commitment, match, phase, table, connections = 1 } = this.#state ?? {};
    if (seat === null || !commitment || phase === "playing" || table?.tournament?.duplicate) {
      send(createNonce());
      return;
    }
    const [code, after] = [this.#code, match?.id ?? null];
    const earlier = this.#forSeat(seat).find(
      (each) => each.after === after && each.commitment === commitment,
    );
    const nonce = earlier?.nonce ?? createNonce();
    if (!send(nonce)) return;
    this.#sentNonces.add(nonce);
    if (!earlier) {
      const doubts = { mayBeReplaced: connections > 1, mayBeLate: Boolean(table?.tournament) };
      save([{ code, seat, after, commitment, nonce, ...doubts, sightings: [] }, ...load()]);
    }
  }

  /** Forget the last state: whole matches may be played from another device meanwhile. */
  onDisconnect() {
    this.#state = null;
  }

  /** @param {State} state */
  observe(state) {
    const before = this.#state;
    this.#state = state;
    const { commitment, table } = state;
    if (!commitment) return;
    if (table.tournament?.duplicate) {
      const round = `${table.tournament.url} ${table.tournament.round}`;
      this.#recordDuplicateDeal(state, commitment, round);
      return;
    }
    if (!before || (state.connections ?? 1) > 1) this.#flagOtherDevice(state);
    if (state.phase === "playing") this.#recordSighting(before, state);
    else if (before && before.phase !== "playing" && isReady(before) && !isReady(state)) {
      // Whoever cancels may get ready on another device, whose nonce then counts.
      const withdrawn = this.#forNextDeal(before);
      save(allEvidence.filter((evidence) => evidence !== withdrawn));
    }
  }

  /**
   * Add the state to the evidence of a duplicate round. All its deals come from the commitment
   * that was seen first, with no nonce.
   * @param {State} state
   * @param {string} commitment
   * @param {string} round
   */
  #recordDuplicateDeal({ seat, match }, commitment, round) {
    if (seat === null) return;
    let evidence = this.#forSeat(seat).find((each) => each.round === round);
    if (!evidence) {
      const code = this.#code;
      evidence = { code, seat, after: null, round, commitment, nonce: "", sightings: [] };
      save([evidence, ...allEvidence]);
    }
    if (!match?.scores) addSighting(evidence, match);
    else if (!evidence.finished?.some(({ id }) => id === match.id)) {
      evidence.finished = [...(evidence.finished ?? []), match];
      save(allEvidence);
    }
  }

  /**
   * Record that the user may have got ready on another device, whose nonce would replace ours.
   * @param {State} state
   */
  #flagOtherDevice({ seat }) {
    const open =
      seat === null ? [] : this.#forSeat(seat).filter(({ sightings }) => !sightings.length);
    for (const evidence of open) evidence.mayBeReplaced = true;
    if (open.length) save(allEvidence);
  }

  /**
   * Add the state to its deal's evidence. Evidence that this page made is used whatever the
   * commitment is, so a server that changes the commitment after seeing the nonce is caught.
   * @param {State | null} before
   * @param {State} state
   */
  #recordSighting(before, { seat, commitment, match }) {
    if (seat === null || !match) return;
    const pending = before && this.#forNextDeal(before);
    // Evidence from before this page loaded may be for an earlier table that had the same code.
    const evidence =
      pending && this.#sentNonces.has(pending.nonce)
        ? pending
        : this.#forSeat(seat).find(
            (each) =>
              each.commitment === commitment ||
              each.sightings.some(
                ({ id }) => id === match.id || (match.redeal && id === before?.match?.id),
              ),
          );
    if (evidence) addSighting(evidence, match);
  }

  /**
   * Return the evidence for the next deal, if this state is between matches.
   * @param {State} state
   */
  #forNextDeal({ phase, seat, match }) {
    if (phase === "playing" || seat === null) return undefined;
    return this.#forSeat(seat).find(({ after }) => after === (match?.id ?? null));
  }

  /** @param {number} seat */
  #forSeat(seat) {
    return load().filter((each) => each.code === this.#code && each.seat === seat);
  }
}

/**
 * Fetch a finished match's record, and check its proof against the evidence.
 * @param {Match} match
 * @param {import("./check.js").DealBuilder} buildDeal
 */
export async function verifyDeal(match, buildDeal) {
  const evidence = load().find((each) => each.sightings.some(({ id }) => id === match.id));
  if (!evidence) return "absent";
  const record = await fetch(`/api/matches/${match.id}`)
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  if (!record) return "offline";
  try {
    return checkDeal(record, match, evidence, buildDeal);
  } catch {
    return "garbled";
  }
}

/**
 * Return a duplicate deal as this browser saw it end, if it did.
 * @param {string} id
 */
export function findFinishedMatch(id) {
  return load()
    .flatMap(({ finished = [] }) => finished)
    .find((match) => match.id === id);
}

/**
 * @param {DealEvidence} evidence
 * @param {Match | null} match
 */
function addSighting(evidence, match) {
  if (!match) return;
  const { id, redeal, ply, turn, view } = match;
  const earlier = evidence.sightings.filter((sighting) => sighting.id === id);
  if (earlier.some((sighting) => sighting.ply === ply || view.played.length)) return;
  evidence.sightings.push({ id, redeal, ply, turn, view });
  save(allEvidence);
}

/** @param {State} state */
function isReady({ seat, seats }) {
  return Boolean(seats[seat ?? -1]?.ready);
}
