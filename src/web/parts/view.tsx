// The frame of every view: a heading with its actions, and perhaps a panel at the side.
import { signal } from "@preact/signals";
import { type LucideIcon, Menu, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { go, href, route } from "../state/route.js";
import { IconButton } from "./controls.js";

/** On a phone the sidebar is a drawer. */
export const isDrawerOpen = signal(false);

export function toggleDrawer(): void {
  isDrawerOpen.value = !isDrawerOpen.value;
}

interface ViewProps {
  readonly title: string;
  readonly icon?: LucideIcon;
  readonly note?: string | undefined;
  readonly actions?: ComponentChildren;
  readonly children: ComponentChildren;
}

export function View({ title, icon: Icon, note, actions, children }: ViewProps) {
  return (
    <section class="view">
      <header class="bar">
        <span class="phone-only">
          <IconButton label="Menu" icon={Menu} onClick={toggleDrawer} />
        </span>
        <h1>
          {Icon && <Icon />}
          <span>{title}</span>
        </h1>
        <span class="note">{note}</span>
        {actions}
      </header>
      {children}
    </section>
  );
}

/** `back` is the address without it, where Esc leads. */
export function Panel({ title, note, actions, back, children }: ViewProps & { back: string }) {
  return (
    <section class="panel" aria-label={title}>
      <header class="bar">
        <h1>{title}</h1>
        <span class="note">{note}</span>
        {actions}
        <IconButton label="Close" icon={X} shortcut="Escape" onClick={() => go(back)} />
      </header>
      {children}
    </section>
  );
}

/** It takes the focus, so that keys can scroll it. */
export function Scroll({ label, kind = "", children }: { label: string; kind?: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
    <section class={`scroll ${kind}`} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

/** A list, and beside it the chosen item. A phone shows the list until an address names an item. */
export function Split({
  label,
  list,
  children,
}: {
  label: string;
  list: ComponentChildren;
  children: ComponentChildren;
}) {
  const { view, item } = route.value;
  return (
    <div class={item ? "split chosen" : "split"}>
      <nav aria-label={label}>{list}</nav>
      <Scroll label="Details" kind="details">
        <a class="phone-only" href={href(view)}>
          ← {label}
        </a>
        {children}
      </Scroll>
    </div>
  );
}
