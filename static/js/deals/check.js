/** Checks a record's proof against what this browser sent and saw. */

import { sha256 } from "./sha256.js";
import { sameCards } from "./shuffle.js";

/** @typedef {import("./shuffle.js").Proof} Proof */
/** @typedef {import("./verifier.js").Sighting} Sighting */
/** @typedef {{ options: any, setup: any, proof?: Proof }} MatchRecord */

/**
 * @typedef {object} Deal
 * @property {(setup: any) => boolean} matchesSetup whether a record's set-up is this deal
 * @property {(view: any) => string[][]} hands including any kitty or spare cards picked up by then
 * @property {(sighting: Sighting) => boolean} matchesSighting whether all it shows besides the hands agrees
 * @property {(sighting: Sighting) => boolean} showsStart whether it is early enough to show how the deal began
 */

/** @typedef {(proof: Proof, options: any) => Deal} DealBuilder */
/** @typedef {"passed" | "secret" | "nonce" | "cards" | "missed" | "replaced"} CheckResult */

/**
 * @param {MatchRecord} record
 * @param {import("../table/types.js").Match} match as it ended
 * @param {import("./verifier.js").DealEvidence} evidence
 * @param {DealBuilder} buildDeal
 * @returns {CheckResult}
 */
export function checkDeal({ options, setup, proof }, match, evidence, buildDeal) {
  const { seat, commitment, sightings } = evidence;
  if (proof?.commitment !== commitment || sha256(proof.secret) !== commitment) return "secret";
  // The server could pick a nonce for a computer or an extra seat, and so steer the shuffle.
  const { nonces } = proof;
  if (nonces.length !== match.players.length) return "nonce";
  if (match.players.some((player, at) => player.bot && nonces[at] !== "")) return "nonce";
  if (evidence.round && nonces.some(Boolean)) return "nonce";
  const isDealtByProof =
    proof.redeal === match.redeal && buildDeal(proof, options).matchesSetup(setup);
  const isReplaced = nonces[seat] !== evidence.nonce;
  const isLate = isReplaced && evidence.mayBeLate && nonces[seat] === "";
  if (isReplaced && !((evidence.mayBeReplaced || isLate) && isDealtByProof)) return "nonce";
  if (!isDealtByProof) return "cards";

  /** @type {Set<number>} */
  const seenFromStart = new Set();
  for (const sighting of [...sightings, match]) {
    const { redeal } = sighting;
    const deal = buildDeal({ ...proof, redeal }, options);
    if (!deal.matchesSighting(sighting) || !matchesHands(deal, sighting, seat)) return "cards";
    if (sighting !== match && redeal <= proof.redeal && deal.showsStart(sighting))
      seenFromStart.add(redeal);
  }
  if (isReplaced) return isLate ? "missed" : "replaced";
  // Duplicate skips no deal, so it is enough to have seen this one.
  if (evidence.round) return seenFromStart.has(proof.redeal) ? "passed" : "missed";
  // Every redeal must have been seen, or the server could have skipped the deals it disliked.
  const missed = Array.from({ length: sightings.length + 1 }).findIndex(
    (_, at) => !seenFromStart.has(at),
  );
  return missed > proof.redeal ? "passed" : "missed";
}

/**
 * @param {Deal} deal
 * @param {Sighting} sighting
 * @param {number} seat
 */
function matchesHands(deal, { view }, seat) {
  const left = deal.hands(view).map((hand) => hand.filter((card) => !view.played.includes(card)));
  /** @type {string[][] | null} */
  const all = view.hands;
  return all
    ? left.every((hand, at) => sameCards(all[at] ?? [], hand))
    : sameCards(view.hand, left[seat]);
}
