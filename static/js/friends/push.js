/** The switch that asks for Web Push in this browser. */

import { request } from "../api.js";
import { find } from "../dom.js";

const root = find(document, ".push-switch", HTMLElement);
const box = find(root, "input", HTMLInputElement);
const problem = find(root, ".errorlist", HTMLElement);
const { key = "", worker = "", unsupported = "", refused = "", failed = "" } = root.dataset;

async function getSubscription() {
  const registration = await navigator.serviceWorker?.getRegistration();
  return (await registration?.pushManager?.getSubscription()) ?? null;
}

/** @returns {Promise<string>} what went wrong, if anything did */
async function subscribe() {
  if (!("serviceWorker" in navigator && "PushManager" in globalThis)) return unsupported;
  if ((await Notification.requestPermission()) !== "granted") return refused;
  await navigator.serviceWorker.register(worker);
  const { pushManager } = await navigator.serviceWorker.ready;
  // One that was made for another user, or with other keys, cannot be used.
  await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({
    userVisibleOnly: true,
    applicationServerKey: key,
  });
  const { endpoint, keys } = subscription.toJSON();
  const { ok, answer } = await request("POST", "/api/me/push", { endpoint, ...keys });
  return ok ? "" : (answer.message ?? failed);
}

/** @returns {Promise<string>} what went wrong, if anything did */
async function unsubscribe() {
  if (!(await request("DELETE", "/api/me/push")).ok) return failed;
  await (await getSubscription())?.unsubscribe();
  return "";
}

box.addEventListener("change", async () => {
  const isWanted = box.checked;
  box.disabled = true;
  problem.textContent = await (isWanted ? subscribe() : unsubscribe()).catch(() => failed);
  box.checked = problem.textContent ? !isWanted : isWanted;
  box.disabled = false;
  box.focus();
});

// The browser's own settings may have ended the subscription.
if (box.checked) getSubscription().then((subscription) => (box.checked = subscription !== null));
