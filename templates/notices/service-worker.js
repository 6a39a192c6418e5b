// Shows notices. It handles no request, so it caches nothing.
addEventListener("install", () => skipWaiting());

addEventListener("push", (event) => {
  const { title, body, url } = event.data.json();
  // The tag makes a table's newest notice replace its last.
  event.waitUntil(registration.showNotification(title, { body, tag: url, renotify: true, icon: "{{ static('art/icon-192.png') }}" }));
});

addEventListener("notificationclick", (event) => {
  const { tag: url } = event.notification;
  event.notification.close();
  event.waitUntil(clients.matchAll({ type: "window", includeUncontrolled: true }).then((windows) => {
    const open = windows.find((window) => new URL(window.url).pathname === url);
    return open ? open.focus() : clients.openWindow(url);
  }));
});
