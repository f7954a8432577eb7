/** The user's preferences, kept in localStorage. */

const STORAGE_KEY = "teahouse";
const DEFAULTS = {
  effects: true,
  voice: true,
  music: false,
  counter: false,
  numbers: false,
  /** How the hand is sorted: an index into the game's `orders`. */
  order: 0,
  /** @type {string[]} */
  muted: [],
};

/** @typedef {typeof DEFAULTS} Preferences */

const stored = loadPreferences();
/**
 * Someone who has only ever switched the effects off wants no voice either.
 * @type {Preferences}
 */
export const preferences = { ...DEFAULTS, voice: stored.effects ?? DEFAULTS.voice, ...stored };
/** @type {(() => void)[]} */
const listeners = [];

function loadPreferences() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "{}");
  } catch {
    return {};
  }
}

/** @param {Partial<Preferences>} changes */
export function setPreferences(changes) {
  Object.assign(preferences, changes);
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(preferences));
  } catch {
    // Storage is blocked or full, so the choice lasts only as long as the page.
  }
  for (const listener of listeners) listener();
}

/** @param {() => void} listener */
export function onPreferenceChange(listener) {
  listeners.push(listener);
}

/** @param {Element} root contains checkboxes that are named after preferences */
export function bindPreferenceInputs(root) {
  for (const box of root.querySelectorAll("input")) {
    if (!(box.name in DEFAULTS)) continue;
    box.checked = Boolean(Reflect.get(preferences, box.name));
    box.addEventListener("change", () => setPreferences({ [box.name]: box.checked }));
  }
}
