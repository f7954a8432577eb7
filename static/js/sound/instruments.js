/** Sounds made from oscillators and noise. Times are in seconds from now. */

/** @type {AudioContext | null} */
let audio = null;
/** @type {AudioBuffer | null} */
let hiss = null;

// Browsers allow sound only after a gesture, and suspend it when a phone sleeps.
for (const gesture of ["click", "keydown"]) {
  addEventListener(gesture, () => {
    audio ??= new AudioContext();
    audio.resume();
  });
}

/**
 * @param {(context: AudioContext, start: number) => [AudioScheduledSourceNode, AudioNode]} make the source, and the end of its chain
 * @param {{ at?: number, seconds: number, volume: number }} shape
 */
function sound(make, { at = 0, seconds, volume }) {
  if (audio?.state !== "running") return;
  const start = audio.currentTime + at;
  const [source, output] = make(audio, start);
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
 * @param {{ at?: number, seconds: number, volume: number, glideTo?: number }} shape
 */
export function tone(hertz, shape) {
  sound((context, start) => {
    const wave = new OscillatorNode(context, { type: "triangle" });
    wave.frequency.setValueAtTime(hertz, start);
    wave.frequency.exponentialRampToValueAtTime(shape.glideTo ?? hertz, start + shape.seconds);
    return [wave, wave];
  }, shape);
}

/**
 * @param {number} hertz the middle of its band
 * @param {{ at?: number, seconds: number, volume: number }} shape
 */
export function noise(hertz, shape) {
  sound((context) => {
    if (!hiss) {
      hiss = new AudioBuffer({ length: context.sampleRate, sampleRate: context.sampleRate });
      hiss.copyToChannel(
        Float32Array.from({ length: hiss.length }, () => Math.random() * 2 - 1),
        0,
      );
    }
    const source = new AudioBufferSourceNode(context, { buffer: hiss });
    return [
      source,
      source.connect(new BiquadFilterNode(context, { type: "bandpass", frequency: hertz })),
    ];
  }, shape);
}

const PENTATONIC = [0, 2, 4, 7, 9];

/**
 * A plucked string.
 * @param {number} step of the pentatonic scale, from the D below middle C
 * @param {number} at
 * @param {number} volume
 */
export function pluck(step, at, volume) {
  const hertz = 146.83 * 2 ** (Math.floor(step / 5) + (PENTATONIC[step % 5] ?? 0) / 12);
  tone(hertz, { at, seconds: 1.8, volume });
  tone(2 * hertz, { at, seconds: 0.5, volume: volume / 3 });
}
