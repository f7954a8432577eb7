/** Choices that this browser remembers. */

const KEY = "teahouse";
const DEFAULTS = {
  effects: true,
  music: false,
  counter: false,
  numbers: false,
  /** The order of the hand, as a place in the game's list of orders. */
  order: 0,
  /** @type {string[]} */
  muted: [],
};

/** @typedef {typeof DEFAULTS} Preferences */

/** @type {Preferences} */
export const preferences = { ...DEFAULTS, ...stored() };
/** @type {(() => void)[]} */
const listeners = [];

function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "{}");
  } catch {
    return {};
  }
}

/** @param {Partial<Preferences>} changes */
export function prefer(changes) {
  Object.assign(preferences, changes);
  try {
    localStorage.setItem(KEY, JSON.stringify(preferences));
  } catch {
    // Storage is blocked or full, so the choice lasts only as long as the page.
  }
  for (const listener of listeners) listener();
}

/** @param {() => void} listener */
export function onPreference(listener) {
  listeners.push(listener);
}

/** @param {Element} root holds a checkbox for each switch that it offers */
export function bindSwitches(root) {
  for (const box of root.querySelectorAll("input")) {
    if (box.type !== "checkbox") continue;
    box.checked = Boolean(Reflect.get(preferences, box.name));
    box.addEventListener("change", () => prefer({ [box.name]: box.checked }));
  }
}
