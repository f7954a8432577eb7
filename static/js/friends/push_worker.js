/** The service worker. It shows pushed notifications, and handles no request. */

{
  /** @type {any} The project's types are those of a page. */
  const worker = self;

  /** @returns {Promise<any[]>} */
  const getWindows = () => worker.clients.matchAll({ type: "window", includeUncontrolled: true });

  /** @param {{ title: string, icon: string, message: string, url: string, tag: string }} push */
  const show = async ({ title, icon, message, url, tag }) => {
    // Browsers end a subscription whose pushes show nothing, so it is shown even if only briefly.
    const options = { body: message, icon, tag, renotify: true, data: url };
    await worker.registration.showNotification(title, options);
    if (!(await getWindows()).some((each) => each.focused)) return;
    for (const shown of await worker.registration.getNotifications({ tag })) shown.close();
  };

  /** @param {string} path */
  const open = async (path) => {
    const there = (await getWindows()).find((each) => new URL(each.url).pathname === path);
    await (there ? there.focus() : worker.clients.openWindow(path));
  };

  worker.addEventListener("push", (/** @type {any} */ event) => {
    event.waitUntil(show(event.data.json()));
  });
  worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
    event.notification.close();
    event.waitUntil(open(event.notification.data));
  });
}
