/** Translation. `/messages.js` has loaded the reader's catalogue by the time any module runs. */

/** @type {{ gettext(message: string): string }} */
const catalogue = Reflect.get(globalThis, "django");

/**
 * @param {string} message
 * @param {Record<string, string | number>} [values] for its `%(name)s` places
 */
export function gettext(message, values = {}) {
  return catalogue.gettext(message).replace(/%\((\w+)\)s/g, (_, name) => String(values[name]));
}

/** @param {string} reason as the server words it, in lower case */
export function sentence(reason) {
  return reason.charAt(0).toUpperCase() + reason.slice(1);
}

/** @param {number} amount */
export function signed(amount) {
  return amount > 0 ? `+${amount}` : String(amount).replace("-", "−");
}

/** @param {number} seconds */
export function minutesAndSeconds(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
