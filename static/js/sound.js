/** Sound effects and music, synthesised with Web Audio. `at` is in seconds from now. */

import { preferences } from "./preferences.js";

/** @type {AudioContext | null} */
let audio = null;
/** @type {AudioBuffer | null} */
let noiseBuffer = null;

// Browsers allow sound only after a gesture, and suspend it when a phone sleeps.
for (const gesture of ["click", "keydown"]) {
  addEventListener(gesture, () => {
    audio ??= new AudioContext();
    audio.resume();
  });
}

/**
 * @param {(context: AudioContext, start: number) => [AudioScheduledSourceNode, AudioNode]} createNodes returns the source and the last node of its chain
 * @param {{ at?: number, seconds: number, volume: number }} options
 */
function playSound(createNodes, { at = 0, seconds, volume }) {
  if (audio?.state !== "running") return;
  const start = audio.currentTime + at;
  const [source, output] = createNodes(audio, start);
  const envelope = new GainNode(audio, { gain: 0 });
  envelope.gain.setValueAtTime(0, start);
  envelope.gain.linearRampToValueAtTime(volume, start + 0.004);
  envelope.gain.exponentialRampToValueAtTime(0.0001, start + seconds);
  output.connect(envelope).connect(audio.destination);
  source.start(start);
  source.stop(start + seconds);
}

/**
 * @param {number} hertz
 * @param {{ at?: number, seconds: number, volume: number, glideTo?: number }} options
 */
function playTone(hertz, options) {
  playSound((context, start) => {
    const wave = new OscillatorNode(context, { type: "triangle" });
    wave.frequency.setValueAtTime(hertz, start);
    wave.frequency.exponentialRampToValueAtTime(options.glideTo ?? hertz, start + options.seconds);
    return [wave, wave];
  }, options);
}

/**
 * @param {number} hertz the middle of its band
 * @param {{ at?: number, seconds: number, volume: number }} options
 */
function playNoise(hertz, options) {
  playSound((context) => {
    if (!noiseBuffer) {
      noiseBuffer = new AudioBuffer({ length: context.sampleRate, sampleRate: context.sampleRate });
      const samples = Float32Array.from(
        { length: noiseBuffer.length },
        () => Math.random() * 2 - 1,
      );
      noiseBuffer.copyToChannel(samples, 0);
    }
    const source = new AudioBufferSourceNode(context, { buffer: noiseBuffer });
    const filter = new BiquadFilterNode(context, { type: "bandpass", frequency: hertz });
    return [source, source.connect(filter)];
  }, options);
}

const PENTATONIC = [0, 2, 4, 7, 9];

/**
 * @param {number} step of the pentatonic scale, from the D below middle C
 * @param {number} at
 * @param {number} volume
 */
function pluckString(step, at, volume) {
  const hertz = 146.83 * 2 ** (Math.floor(step / 5) + (PENTATONIC[step % 5] ?? 0) / 12);
  playTone(hertz, { at, seconds: 1.8, volume });
  playTone(2 * hertz, { at, seconds: 0.5, volume: volume / 3 });
}

/** @param {number[]} steps */
function playMelody(steps) {
  for (const [beat, step] of steps.entries()) pluckString(step, 0.25 + 0.11 * beat, 0.16);
}

/**
 * Slap cards on the cloth.
 * @param {number[]} times
 */
function slapCards(...times) {
  for (const at of times) playNoise(2400, { at, seconds: 0.1, volume: 0.45 });
}

/**
 * Slap a card for each note, and pluck the notes in quick succession.
 * @param {number[]} steps
 * @param {number} gap the seconds from one note to the next
 */
function playRun(steps, gap) {
  for (const [beat, step] of steps.entries()) {
    playNoise(3000, { at: gap * beat, seconds: 0.06, volume: 0.25 });
    pluckString(step, gap * beat, 0.08);
  }
}

/**
 * Knock on a wood block.
 * @param {number} hertz
 * @param {number} at
 * @param {number} [volume]
 */
function knock(hertz, at, volume = 0.3) {
  playTone(hertz, { at, seconds: 0.09, volume, glideTo: 0.8 * hertz });
}

const EFFECTS = {
  deal() {
    for (let card = 0; card < 9; card++)
      playNoise(3500, { at: 0.05 * card, seconds: 0.07, volume: 0.2 });
  },
  card: () => slapCards(0),
  pair: () => slapCards(0, 0.09),
  triple: () => slapCards(0, 0.08, 0.16),
  tripleWith() {
    slapCards(0, 0.07, 0.14);
    knock(660, 0.3);
  },
  fourWith() {
    for (const at of [0, 0.07, 0.14, 0.21]) knock(150, at, 0.5);
    slapCards(0.36);
  },
  straight: () => playRun([7, 8, 9, 10, 11], 0.06),
  pairChain: () => playRun([7, 7, 9, 9, 11, 11], 0.075),
  flush: () => playRun([5, 8, 10, 12, 13], 0.015),
  fullHouse: () => playRun([5, 5, 5, 10, 10], 0.085),
  straightFlush: () => playRun([5, 6, 7, 8, 9, 10, 11, 12, 13, 15], 0.045),
  airplane() {
    for (let beat = 0; beat < 8; beat++)
      playNoise(500 + 220 * beat, { at: 0.07 * beat, seconds: 0.25, volume: 0.3 });
    playTone(180, { seconds: 0.9, volume: 0.25, glideTo: 720 });
  },
  pass() {
    knock(220, 0);
    knock(200, 0.11);
  },
  tick: () => knock(1250, 0, 0.2),
  call: () => playTone(330, { seconds: 0.12, volume: 0.2, glideTo: 260 }),
  stone() {
    playNoise(1800, { seconds: 0.05, volume: 0.7 });
    playTone(520, { seconds: 0.08, volume: 0.25, glideTo: 380 });
  },
  capture: () => playTone(700, { seconds: 0.3, volume: 0.25, glideTo: 220 }),
  bomb() {
    playNoise(160, { seconds: 0.9, volume: 1 });
    playTone(110, { seconds: 0.7, volume: 0.6, glideTo: 35 });
  },
  rocket() {
    playTone(300, { seconds: 0.5, volume: 0.25, glideTo: 1800 });
    playNoise(200, { at: 0.35, seconds: 0.9, volume: 1 });
  },
  spring: () => playMelody([7, 8, 10, 11, 12, 13, 15]),
  turn: () => pluckString(13, 0.15, 0.14),
  win: () => playMelody([8, 10, 12, 15]),
  loss: () => playMelody([9, 7, 4]),
};

/** @typedef {keyof typeof EFFECTS} Effect */

/** @param {Effect} effect */
export function playEffect(effect) {
  if (preferences.effects) EFFECTS[effect]();
}

const BAR_SECONDS = 3.2;
const RHYTHMS = [
  [0, 0.25, 0.5],
  [0, 0.375, 0.5, 0.75],
  [0, 0.125, 0.25, 0.5],
];
const BASS = [0, 4, 1, 3];

/** Play slow, random, pentatonic music whenever the preference is on. */
export function startMusic() {
  let [bar, step] = [0, 8];
  setInterval(() => {
    if (!preferences.music || document.hidden) return;
    const closesPhrase = bar % BASS.length === BASS.length - 1;
    const rhythm = closesPhrase ? [0] : (RHYTHMS[Math.floor(Math.random() * RHYTHMS.length)] ?? []);
    pluckString(BASS[bar++ % BASS.length] ?? 0, 0, 0.05);
    for (const beat of rhythm) {
      step = Math.max(5, Math.min(13, step + Math.floor(Math.random() * 5) - 2));
      pluckString(step, beat * BAR_SECONDS, 0.06);
    }
  }, 1000 * BAR_SECONDS);
}
