/** DOM helpers. They build nodes and never parse markup, so users' text cannot become HTML. */

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | (() => void)>} Attributes */

/**
 * Set attributes and children. A function becomes an event listener; false and null are skipped.
 * @template {Element} E
 * @param {E} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {E}
 */
function initElement(node, attributes, children) {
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
 * @param {string} name
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function html(name, attributes = {}, ...children) {
  return initElement(document.createElement(name), attributes, children);
}

/**
 * @param {string} name
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(name, attributes = {}, ...children) {
  return initElement(
    document.createElementNS("http://www.w3.org/2000/svg", name),
    attributes,
    children,
  );
}

/**
 * @param {Child} label
 * @param {() => void} click
 * @param {Attributes} [attributes]
 */
export function button(label, click, attributes = {}) {
  return html("button", { ...attributes, click }, label);
}

/**
 * Return a small label, such as "Landlord" beside a player's name.
 * @param {string} text
 * @param {string} [className]
 */
export function tag(text, className = "") {
  return html("span", { class: `tag ${className}` }, text);
}

/**
 * Return the element that matches, or throw if it is missing or of another type.
 * @template {Element} E
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => E} type
 * @returns {E}
 */
export function find(root, selector, type) {
  const found = root.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The page lacks ${selector}`);
  return found;
}

export function csrfHeaders() {
  return { "X-CSRFToken": find(document, "[name=csrfmiddlewaretoken]", HTMLInputElement).value };
}

/** @type {WeakMap<Element, string>} */
const lastInputs = new WeakMap();

/**
 * Replace the node's children, but only if `inputs` differ from the last call's.
 * A needless render would swallow a tap, drop the focus and restart animations.
 * @param {Element} node
 * @param {unknown} inputs
 * @param {() => Child[]} render
 */
export function renderIfChanged(node, inputs, render) {
  const key = JSON.stringify([inputs]);
  if (lastInputs.get(node) === key) return;
  lastInputs.set(node, key);
  setChildren(node, render());
}
