/** Tells the server the user's time zone, in a cookie. */

export function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    const moment = new Date(time.dateTime);
    const local = new Date(moment.getTime() - 60_000 * moment.getTimezoneOffset());
    time.textContent = local.toISOString().slice(0, 16).replace("T", " ");
  }
}

const cookie = `time_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}`;

if (!document.cookie.split("; ").includes(cookie)) {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
  document.cookie = `${cookie}; path=/; max-age=31536000; samesite=lax`;
  // The server rendered this page without the cookie, so convert its times here.
  showLocalTimes();
}
