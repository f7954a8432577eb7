/**
 * Reloads the page, once and at a quiet moment, when the server no longer has its files.
 *
 * A `serverchange` event on the window asks for a check. Cancelling a `beforereload` event puts the
 * reload off. This is a classic script, not a module, because it must hear modules fail to load.
 */

{
  const STORAGE_KEY = "teahouse-reloaded";
  const QUIET_MS = 2000;
  const RETRY_MS = 3000;
  const MAX_CHECKS = 20;
  const TEXT_FIELDS = `textarea,
    input:not([type=checkbox]):not([type=radio]):not([type=range]):not([type=hidden])`;
  /** It holds the page's version, and answers 404 once no server has that. */
  const ownUrl = /** @type {HTMLScriptElement} */ (document.currentScript).src;

  let isWatching = false;
  let lacksFile = false;
  let lastInputTime = Number.NEGATIVE_INFINITY;
  /** @type {Set<HTMLInputElement>} */
  const editedFields = new Set();

  /** @param {number} ms */
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  const needsReload = async () => {
    for (let checks = 0; checks < MAX_CHECKS; checks += 1) {
      const response = await fetch(ownUrl, { method: "HEAD", cache: "no-store" }).catch(() => null);
      if (response?.ok) return lacksFile;
      if (response?.status === 404) return true;
      await sleep(RETRY_MS);
    }
    return false;
  };

  /** @param {HTMLInputElement} field */
  const holdsDraft = (field) => field.value && field.isConnected && !field.closest("dialog");

  const isQuiet = () =>
    navigator.onLine &&
    performance.now() - lastInputTime > QUIET_MS &&
    ![...editedFields].some(holdsDraft) &&
    !document.querySelector("dialog[open]") &&
    dispatchEvent(new Event("beforereload", { cancelable: true }));

  /** A tab reloads once for each version. Without storage it could loop, so it never does. */
  const reloadOnce = () => {
    try {
      const reloaded = sessionStorage.getItem(STORAGE_KEY) ?? "";
      const reason = `${ownUrl} ${lacksFile ? "failed" : "gone"}\n`;
      if (reloaded.includes(reason)) return;
      sessionStorage.setItem(STORAGE_KEY, reloaded + reason);
    } catch {
      return;
    }
    location.reload();
  };

  const reloadIfNeeded = async () => {
    if (isWatching) return;
    isWatching = true;
    if (await needsReload()) {
      // The jitter keeps all pages from reloading at once.
      do await sleep(250 + 750 * Math.random());
      while (!isQuiet());
      reloadOnce();
    }
    isWatching = false;
  };

  /** @param {Event} event */
  const onError = ({ target }) => {
    if (target instanceof HTMLScriptElement || target instanceof HTMLLinkElement) lacksFile = true;
    reloadIfNeeded();
  };

  /** @param {Event} event */
  const onInput = ({ type, target }) => {
    lastInputTime = performance.now();
    if (type === "input" && target instanceof Element && target.matches(TEXT_FIELDS))
      editedFields.add(/** @type {HTMLInputElement} */ (target));
  };

  for (const type of ["pointerdown", "pointerup", "keydown", "input"])
    addEventListener(type, onInput, true);
  addEventListener("error", onError, true);
  addEventListener("unhandledrejection", reloadIfNeeded);
  addEventListener("serverchange", reloadIfNeeded);
}
