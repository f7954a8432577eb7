/** Building pages from nodes, never from markup, so that users' text stays text. */

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | (() => void)>} Attributes */

/**
 * A function is a listener for the event that its key names. False and null leave a key out.
 * @template {Element} E
 * @param {E} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {E}
 */
function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value === true) node.setAttribute(name, "");
    else if (isPresent(value)) node.setAttribute(name, String(value));
  }
  setChildren(node, children);
  return node;
}

/** @param {unknown} value */
function isPresent(value) {
  return value !== false && value !== null && value !== undefined;
}

/**
 * @param {Element} node
 * @param {Child[]} children
 */
export function setChildren(node, children) {
  const present = children.filter(isPresent);
  node.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
}

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} E
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => E} kind
 * @returns {E}
 */
export function find(root, selector, kind) {
  const found = root.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`The page lacks ${selector}`);
  return found;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Draw only if `facts` changed: redrawing would swallow a tap, drop focus and replay animations.
 * @param {Element} node
 * @param {unknown} facts
 * @param {() => Child[]} draw
 */
export function redraw(node, facts, draw) {
  const key = JSON.stringify([facts]);
  if (drawnFrom.get(node) === key) return;
  drawnFrom.set(node, key);
  setChildren(node, draw());
}
