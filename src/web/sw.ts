// The service worker. It only opens a notification's message, and stores nothing.
interface Tab {
  focus(): Promise<unknown>;
  postMessage(address: string): void;
}

interface Click extends Event {
  readonly notification: Notification;
  waitUntil(work: Promise<unknown>): void;
}

declare const clients: {
  matchAll(options: { includeUncontrolled: true }): Promise<Tab[]>;
  openWindow(url: string): Promise<unknown>;
};

async function show(address: string): Promise<unknown> {
  const [tab] = await clients.matchAll({ includeUncontrolled: true });
  tab?.postMessage(address);
  return tab ? tab.focus() : clients.openWindow(`/${address}`);
}

addEventListener("notificationclick", (event) => {
  const click = event as Click;
  click.notification.close();
  click.waitUntil(show(click.notification.data));
});
