/**
 * Fails if a style sheet or script uses a feature that the oldest supported browsers lack.
 *
 * It looks up names (of properties, selectors, functions, units and methods) in MDN's data, so it
 * cannot tell how a feature is used. Pass file paths to check those instead of `static/`.
 */

import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

const { api, css, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");

/** Keep in step with `static/js/old_browser.js` and its message in `templates/shell.html`. */
const MIN_VERSIONS = {
  chrome: "88",
  chrome_android: "88",
  webview_android: "88",
  firefox: "98",
  safari: "15.4",
  safari_ios: "15.4",
};

/** Features that the site works without, or tests for before use. */
const OPTIONAL = new Set([
  "accent-color",
  "-moz-progress-bar",
  "-webkit-progress-bar",
  "-webkit-progress-value",
  "-webkit-tap-highlight-color",
  "canShare",
  "pushManager",
  "resize",
  "scrollbar-width",
  "share",
  "SpeechSynthesisUtterance",
  "userActivation",
  "vibrate",
]);

/** Our own names, and a canvas's `restore`, which happen to match a newer browser feature. */
const OWN_NAMES = new Set(["contacts", "hint", "reason", "restore"]);

/** The interfaces whose members are checked. With all of them, many of our own names would match. */
const INTERFACES =
  /^(Array|String|Object|Map|Set|Promise|Number|RegExp|Math|JSON|Node|Element|HTML(Dialog|Form|Input)?Element|Document|Window|Navigator|(Mouse|Pointer|Keyboard|Submit)?Event|Crypto|Abort\w+|URL\w*|Response|History|Storage|WebSocket|Performance)$/;

const SYNTAX = {
  css: [[/&/g, css.selectors.nesting]],
  js: [
    [/\bstatic \{/g, javascript.classes.static.initialization_blocks],
    [/\(\?<[=!]/g, javascript.regular_expressions.lookbehind_assertion],
    [/^(?:\S.*= )?await /gm, javascript.operators.await.top_level],
  ],
};

/** Return a map from each name to the features of that name, at any depth. */
function indexDeep(...trees) {
  const found = new Map();
  const walk = (tree) => {
    for (const [key, feature] of Object.entries(tree)) {
      if (key === "__compat") continue;
      const name = key.replace(/_static$/, "");
      if (feature.__compat) found.set(name, [...(found.get(name) ?? []), feature]);
      walk(feature);
    }
  };
  trees.forEach(walk);
  return found;
}

function indexTopLevel(features) {
  return new Map(Object.entries(features).map(([name, feature]) => [name, [feature]]));
}

const { length } = css.types;
const globals = { ...api, ...javascript.builtins };
const interfaces = Object.keys(globals)
  .filter((name) => INTERFACES.test(name))
  .map((name) => globals[name]);
const NAMES = {
  css: [
    [/^\s*([a-z-]+): /gm, indexTopLevel(css.properties)],
    [/:([a-z-]+)/g, indexTopLevel(css.selectors)],
    [/@([a-z-]+)/g, indexTopLevel(css["at-rules"])],
    [/[\s(]([a-z-]+)\(/g, indexDeep(css.types)],
    [
      /\d([dsl]v|cq)[a-z]+\b/g,
      indexTopLevel({
        dv: length.viewport_percentage_units_dynamic,
        sv: length.viewport_percentage_units_small,
        lv: length.viewport_percentage_units_large,
        cq: length.container_query_length_units,
      }),
    ],
  ],
  js: [
    [/(?<!\.)\.(\w+)/g, indexDeep(...interfaces)],
    [/\bnew (\w+)/g, indexTopLevel(globals)],
    [/(?<![\w.#])(\w+)\(/g, indexTopLevel({ ...globals, ...api.Window })],
  ],
};

function isSupported(browser, feature, prefix) {
  return [feature.__compat.support[browser]].flat().some((support) => {
    const since = (support.version_added || "").replace("≤", "");
    const isPlain = !support.flags && !support.alternative_name;
    const isUsable = isPlain && (!support.prefix || support.prefix === prefix);
    return (
      since && isUsable && since.localeCompare(MIN_VERSIONS[browser], "en", { numeric: true }) <= 0
    );
  });
}

function* findUnsupported(path) {
  const kind = path.split(".").pop();
  const blank = (text) => text.replace(/[^\n]/g, " ");
  const text = readFileSync(path, "utf8").replace(
    /"(?:\\.|[^"\n])*"|\/\*[\s\S]*?\*\/|\/\/ .*/g,
    blank,
  );
  const uses = [
    ...SYNTAX[kind].flatMap(([pattern, feature]) =>
      [...text.matchAll(pattern)].map((use) => [use, [feature]]),
    ),
    ...NAMES[kind].flatMap(([pattern, known]) =>
      [...text.matchAll(pattern)].map((use) => [use, known.get(use[1])]),
    ),
  ];
  for (const [use, features] of uses) {
    const name = use[1] ?? use[0];
    if (!features || OPTIONAL.has(name) || OWN_NAMES.has(name)) continue;
    const before = text.slice(0, use.index + use[0].length).split("\n");
    const prefix = before.at(-2)?.includes(`-webkit-${name}:`) ? "-webkit-" : undefined;
    const lacking = Object.keys(MIN_VERSIONS).filter(
      (browser) => !features.some((feature) => isSupported(browser, feature, prefix)),
    );
    const browsers = lacking.map((browser) => `${browser} ${MIN_VERSIONS[browser]}`).join(", ");
    if (lacking.length) yield `${path}:${before.length}: "${name}" is not in ${browsers}`;
  }
}

// The admin only has to work in the browsers that Django supports.
const staticFiles = readdirSync("static", { recursive: true })
  .filter((path) => /\.(css|js)$/.test(path) && !path.includes("admin"))
  .map((path) => `static/${path}`);
const given = process.argv.slice(2);
const errors = (given.length ? given : staticFiles).flatMap((path) => [...findUnsupported(path)]);
for (const error of errors) console.error(error);
process.exitCode = errors.length ? 1 : 0;
