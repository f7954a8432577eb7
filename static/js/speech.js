/** Speaks in the page's language, by the device's own voice. Others would send the text away. */

import { preferences } from "./preferences.js";

/** Some Android browsers, such as WeChat's, have none. */
const synthesis = "speechSynthesis" in globalThis ? speechSynthesis : null;

/** @type {Record<string, string[]>} */
const VOICE_LANGUAGES = { "zh-hans": ["zh-cn", "zh-tw"], "zh-hant": ["zh-tw", "zh-cn", "zh-hk"] };
/** Apple lists joke voices first, and these among them. */
const NATURAL_VOICES = /Samantha|Daniel|Karen|Ting-?ting|Mei-?jia|Sin-?ji/i;
const SEAT_PITCHES = [1, 1.25, 0.8, 1.1];

/** Return the best local voice for the page's language, preferring the browser's own accent. */
function findVoice() {
  const language = document.documentElement.lang.toLowerCase();
  const accepted = VOICE_LANGUAGES[language] ?? [language];
  const own = navigator.language.toLowerCase();
  const voices = synthesis?.getVoices().filter((voice) => voice.localService) ?? [];
  for (const prefix of accepted.some((each) => own.startsWith(each))
    ? [own, ...accepted]
    : accepted) {
    const found = voices.filter(({ lang }) =>
      lang.toLowerCase().replace("_", "-").startsWith(prefix),
    );
    if (found.length) return found.find(({ name }) => NATURAL_VOICES.test(name)) ?? found[0];
  }
  return undefined;
}

/**
 * @param {string} text never a user's own words
 * @param {number} [seat] each seat speaks at its own pitch
 */
export function speak(text, seat = 0) {
  const voice = preferences.voice && !document.hidden && findVoice();
  if (!voice || !synthesis) return;
  // Falling behind the play is worse than cutting a phrase short.
  if (synthesis.pending) synthesis.cancel();
  const utterance = new SpeechSynthesisUtterance(text);
  Object.assign(utterance, { voice, lang: voice.lang, rate: 1.1, pitch: SEAT_PITCHES[seat] ?? 1 });
  synthesis.speak(utterance);
}

/**
 * Let the page speak after the first tap, and disable the switch while the device has no voice.
 * @param {HTMLInputElement} voiceSwitch
 */
export function setUpSpeech(voiceSwitch) {
  const update = () => {
    voiceSwitch.disabled = !findVoice();
  };
  update();
  // Voices load late, and old Safari does not say when.
  if (synthesis) synthesis.onvoiceschanged = update;
  addEventListener("click", update, true);
  // iOS lets a page speak only once it has done so during a tap.
  addEventListener("click", () => speak(""), { once: true });
  voiceSwitch.addEventListener("change", () => synthesis?.cancel());
}
