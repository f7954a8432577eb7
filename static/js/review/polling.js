/** Asks for a review, and follows it until it is done. */

import { csrfHeaders } from "../dom.js";
import { gettext } from "../text.js";

/** @typedef {import("./data.js").ReviewState} ReviewState */

const POLL_MS = 700;
const QUEUED_POLL_MS = 3000;

/**
 * Call `onChange` with each answer. It keeps trying while the server cannot be reached.
 * @param {string} url
 * @param {(state: ReviewState) => void} onChange
 */
export async function followReview(url, onChange) {
  let isRequested = false;
  for (;;) {
    const state = await send(url, isRequested ? {} : { method: "POST", headers: csrfHeaders() });
    if (state) {
      isRequested = true;
      onChange(state);
      if (state.status !== "pending") return;
    }
    const delay = state?.ahead === 0 ? POLL_MS : QUEUED_POLL_MS;
    await new Promise((resolve) => setTimeout(resolve, delay));
  }
}

/**
 * @param {string} url
 * @param {RequestInit} request
 * @returns {Promise<ReviewState | null>}
 */
async function send(url, request) {
  try {
    const response = await fetch(url, request);
    if (response.status >= 500) return null;
    const body = await response.json();
    if (response.ok && body.status !== "failed") return body;
    return { status: "failed", message: body.message ?? gettext("The review went wrong.") };
  } catch {
    return null;
  }
}
