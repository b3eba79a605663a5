// The address after the #, as in #/channel/ops?thread=12.
import { signal } from "@preact/signals";

interface Route {
  readonly view: string;
  readonly item: string;
  readonly params: URLSearchParams;
}

function read(): Route {
  const [path = "", query] = location.hash.slice(2).split("?");
  const [view, item = ""] = path.split("/");
  // Unlike decodeURIComponent, this takes a broken escape as text.
  const decoded = new URLSearchParams(`item=${item}`).get("item")!;
  const isChannel = !view || view === "channel";
  return { view: view || "channel", item: decoded || (isChannel ? "general" : ""), params: new URLSearchParams(query) };
}

export const route = signal(read());
addEventListener("hashchange", () => {
  route.value = read();
});

export function href(view: string, item?: string | number, params: Record<string, unknown> = {}): string {
  const given = Object.entries(params).flatMap(([key, value]) => (value ? [[key, `${value}`]] : []));
  const path = item ? `${view}/${encodeURIComponent(item)}` : view;
  return `#/${path}${given.length > 0 ? `?${new URLSearchParams(given)}` : ""}`;
}

export function go(address: string): void {
  location.hash = address;
}

export const numberParam = (name: string): number | undefined => Number(route.value.params.get(name)) || undefined;

/** As `go`, at once and with no new step for the Back button. */
export function replace(address: string): void {
  history.replaceState(null, "", address);
  route.value = read();
}
