// The list of channels and members to write to, narrowed by typing.
import { clamp } from "../../../panes/geometry.js";
import type { ChannelSummary } from "../../room/conversation/unread.js";
import { lineOf } from "../../shared/command-line.js";
import { unreadText } from "../../shared/texts/message-text.js";
import { Editor } from "../editor.js";
import type { Overlay } from "../overlays/overlays.js";
import { nameOf } from "../overlays/widgets.js";
import { bold, colours, dim, fit, type Line, plain, spread } from "../spans.js";
import type { Ui } from "../ui.js";

interface Choice {
  readonly label: string;
  readonly summary?: ChannelSummary;
}

const steps: Partial<Record<string, number>> = { Up: -1, "Ctrl-p": -1, "Shift-Tab": -1, Down: 1, "Ctrl-n": 1, Tab: 1 };

/** Mentions first, then what is unread, then the rest of one's own. */
function rankOf({ summary }: Choice): number {
  if (!summary) return 3;
  if (summary.mentions > 0) return 0;
  if (summary.isArchived || !summary.isJoined) return 4;
  return summary.unread > 0 && !summary.isMuted ? 1 : 2;
}

function choicesOf({ channels, roster }: Ui): Choice[] {
  const listed = channels.all.map((summary) => ({ label: channels.labelOf(summary), summary }));
  const unwritten = roster.names
    .map((name) => ({ label: `@${name}` }))
    .filter(({ label }) => label !== `@${roster.self}` && !listed.some((each) => each.label === label));
  return [...listed, ...unwritten].sort((a, b) => rankOf(a) - rankOf(b));
}

function rowFor({ label, summary }: Choice, labelWidth: number): Line {
  const name = label.padEnd(labelWidth);
  if (!summary) return [plain(name)];
  const { kind, isJoined, isMuted, isArchived, topic, mentions, unread } = summary;
  const isPrivate = kind === "private" || (kind === "direct" && !isJoined);
  const marks = [
    isPrivate && "private",
    isArchived && "archived",
    !isJoined && "not joined",
    isMuted && "muted",
    topic,
  ];
  const counts = unreadText(summary);
  return [
    mentions > 0 || (unread > 0 && !isMuted) ? bold(name) : plain(name),
    plain(counts && `${counts}  `, mentions > 0 ? colours.yellow : undefined),
    dim(marks.filter(Boolean).join(" · ")),
  ];
}

async function enter(ui: Ui, { label, summary }: Choice): Promise<void> {
  const isClosed = summary && !summary.isJoined && summary.kind !== "public";
  const text = "It is private. Its members will be told that you can read all of it.";
  if (isClosed && !(await ui.dialogs.ask({ title: `Join ${label}?`, text }))) return;
  ui.keyboard.runBound(
    lineOf([...(isClosed ? ["channel", "join"] : ["goto"]), summary?.name ?? label]),
    ui.latestViewer,
  );
}

export function switcherOverlay(ui: Ui): Overlay {
  const editor = new Editor();
  // The order stays as it was at the opening, so that a new message does not move a row from under Enter.
  const opened = choicesOf(ui);
  const matching = (): Choice[] =>
    opened
      .filter(({ label }) => label.includes(editor.text.trim().toLowerCase()))
      .map((each) => ({ ...each, summary: ui.channels.all.find(({ id }) => id === each.summary?.id) }));
  let index = 0;
  const scroll = (rows: number): void => {
    index = clamp(index + Math.sign(rows), 0, Math.max(0, matching().length - 1));
  };
  return {
    title: "Channels",
    hint: "Type to narrow · Enter goes · Esc closes",
    scroll,
    view({ cols, rows }) {
      const labelWidth = Math.max(...opened.map(({ label }) => label.length)) + 2;
      const first = Math.max(0, index - rows + 2);
      const lines = matching().map((choice, row) => {
        const line = fit([plain(row === index ? "› " : "  "), ...rowFor(choice, labelWidth)], cols);
        return row === index ? spread(line, [], cols).map(({ text }) => ({ text, isInverse: true })) : line;
      });
      const list = lines.length > 0 ? lines.slice(first) : [[dim("  None. /channel create NAME makes one.")]];
      return { lines: [[plain(editor.text)], ...list], cursor: editor.layOut(cols - 1).cursor };
    },
    input(typing) {
      const step = steps[nameOf(typing)];
      if (step) return scroll(step);
      if (nameOf(typing) !== "Enter") {
        index = 0;
        return editor.input(typing);
      }
      const choice = matching()[index];
      if (!choice) return;
      ui.overlays.close();
      void enter(ui, choice);
    },
  };
}
