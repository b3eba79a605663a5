import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { countText } from "../../shared/texts/message-text.js";

interface ButtonProps {
  readonly label: string;
  readonly icon?: LucideIcon;
  readonly onClick: () => unknown;
  readonly isPrimary?: boolean;
}

export function Button({ label, icon: Icon, onClick, isPrimary }: ButtonProps) {
  return (
    <button type="button" class={isPrimary ? "button primary" : "button"} onClick={onClick}>
      {Icon && <Icon />}
      {label}
    </button>
  );
}

/** `shortcut` is the key that presses it while its message has the focus. */
export function IconButton(props: ButtonProps & { icon: LucideIcon; shortcut?: string }) {
  const { label, icon: Icon, onClick, shortcut } = props;
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      aria-keyshortcuts={shortcut}
      title={title}
      onClick={onClick}
    >
      <Icon />
    </button>
  );
}

export function Count({ count, isUrgent, of }: { count: number; isUrgent?: boolean; of: string }) {
  if (count === 0) return null;
  return (
    <span class={isUrgent ? "count urgent" : "count"}>
      {countText(count)}
      <span class="unseen"> {of}</span>
    </span>
  );
}

export function Unread({ unread, mentions }: { unread: number; mentions: number }) {
  return mentions > 0 ? <Count count={mentions} of="for you" isUrgent /> : <Count count={unread} of="unread" />;
}

/** Pairs whose value is absent are left out. */
export function Facts({ facts }: { facts: Record<string, ComponentChildren> }) {
  const rows = Object.entries(facts).filter(([, value]) => value);
  return (
    <dl class="facts">
      {rows.flatMap(([name, value]) => [<dt key={name}>{name}</dt>, <dd key={`${name}:`}>{value}</dd>])}
    </dl>
  );
}

export type Tone = "good" | "busy" | "warn" | "bad" | "plain";

export function Tag({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`tag ${tone}`}>{children}</span>;
}

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="empty">
      <Icon />
      <h2>{title}</h2>
      <div>{children}</div>
    </div>
  );
}

export function Problem({ text }: { text: string | undefined }) {
  return text ? (
    <p class="problem" role="alert">
      {text}
    </p>
  ) : null;
}
