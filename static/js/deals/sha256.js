/** SHA-256, after FIPS 180-4. A page on plain HTTP has no `crypto.subtle`. */

const PRIMES = Array.from({ length: 310 }, (_, index) => index + 2).filter((number, at, all) =>
  all.slice(0, at).every((smaller) => number % smaller),
);
const INITIAL_HASH = PRIMES.slice(0, 8).map((prime) => fractionOfRoot(prime, 2n));
const ROUND_CONSTANTS = PRIMES.map((prime) => fractionOfRoot(prime, 3n));

/**
 * Return the first 32 fractional bits of a root. Uses integers, as `Math.cbrt` varies by browser.
 * @param {number} prime
 * @param {bigint} degree
 */
function fractionOfRoot(prime, degree) {
  let root = 0n;
  for (let bit = 1n << 35n; bit; bit >>= 1n) {
    if ((root | bit) ** degree <= BigInt(prime) << (32n * degree)) root |= bit;
  }
  return Number(BigInt.asUintN(32, root));
}

/**
 * @param {number} word
 * @param {number} bits
 */
function rotate(word, bits) {
  return (word >>> bits) | (word << (32 - bits));
}

/**
 * @param {number[]} hash
 * @param {DataView} block
 */
function compress(hash, block) {
  const words = Array.from({ length: 16 }, (_, index) => block.getUint32(4 * index));
  /** @param {number} back */
  const earlier = (back) => words[words.length - back] ?? 0;
  while (words.length < 64) {
    const [far, near] = [earlier(15), earlier(2)];
    const low = rotate(far, 7) ^ rotate(far, 18) ^ (far >>> 3);
    const high = rotate(near, 17) ^ rotate(near, 19) ^ (near >>> 10);
    words.push((earlier(16) + low + earlier(7) + high) | 0);
  }
  const mixed = words.reduce(
    ([a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0], word, round) => {
      const chosen = (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g));
      const first = h + chosen + (ROUND_CONSTANTS[round] ?? 0) + word;
      const second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      return [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    },
    hash,
  );
  return hash.map((word, index) => (word + (mixed[index] ?? 0)) >>> 0);
}

/**
 * @param {string} text
 * @returns {string} in hex
 */
export function sha256(text) {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(64 * Math.ceil((bytes.length + 9) / 64));
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  new DataView(padded.buffer).setUint32(padded.length - 4, 8 * bytes.length);
  let hash = INITIAL_HASH;
  for (let at = 0; at < padded.length; at += 64) {
    hash = compress(hash, new DataView(padded.buffer, at));
  }
  return hash.map((word) => word.toString(16).padStart(8, "0")).join("");
}
