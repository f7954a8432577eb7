import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";

// Idle connections are given up before a server would close them under a new request.
const agent = new Agent({ keepAlive: true, timeout: 2000 });

/**
 * POST the body, or GET without one.
 * @param {number} port
 * @param {string} path
 * @param {object} [body]
 * @param {string} [token]
 * @returns {Promise<string>}
 */
export async function requestText(port, path, body, token) {
  const headers = {
    "Content-Type": "application/json",
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  const method = body ? "POST" : "GET";
  const signal = AbortSignal.timeout(60_000);
  /** @type {import("node:http").IncomingMessage} */
  const response = await new Promise((resolve, reject) => {
    request({ host: "127.0.0.1", port, path, method, headers, agent, signal }, resolve)
      .on("error", reject)
      .end(body && JSON.stringify(body));
  });
  const result = await text(response);
  if ((response.statusCode ?? 0) >= 300) throw new Error(`HTTP ${response.statusCode}`);
  return result;
}

/** @param {Parameters<typeof requestText>} request @returns {Promise<any>} */
export async function requestJson(...request) {
  return JSON.parse(await requestText(...request));
}
