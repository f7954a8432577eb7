/** Translation and formatting. A page that imports this gets the catalogue in its head. */

/** @type {{ gettext(message: string): string }} */
const catalogue = Reflect.get(globalThis, "django");

/**
 * @param {string} message
 * @param {Record<string, string | number>} [values] for its `%(name)s` placeholders
 */
export function gettext(message, values = {}) {
  return catalogue.gettext(message).replace(/%\((\w+)\)s/g, (_, name) => String(values[name]));
}

/** @param {string} text */
export function capitalize(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} amount */
export function formatSigned(amount) {
  return amount > 0 ? `+${amount}` : String(amount).replace("-", "−");
}

/** @param {number} seconds shown as m:ss */
export function formatDuration(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
