/** Requests to the site's API from a logged-in page. */

/**
 * Send JSON. The request outlives the page, so the caller may leave at once.
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<{ ok: boolean, answer: any }>} `answer` is empty if the server was not reached
 */
export async function request(method, path, body) {
  const token = document.querySelector("[data-csrf]")?.getAttribute("data-csrf") ?? "";
  try {
    const response = await fetch(path, {
      method,
      headers: { "X-CSRFToken": token },
      body: body ? JSON.stringify(body) : null,
      keepalive: true,
    });
    return { ok: response.ok, answer: await response.json() };
  } catch {
    return { ok: false, answer: {} };
  }
}
