// The views besides the channels. The sidebar, the quick switcher and the keys all come from this table.
import {
  BellDot,
  FileDiff,
  type LucideIcon,
  Search,
  SquareKanban,
  SquareTerminal,
  Users,
  Workflow,
} from "lucide-preact";
import type { ComponentType } from "preact";
import { panes } from "../state/room.js";
import { may, me } from "../state/session.js";
import { AttentionView } from "../views/attention.js";
import { MembersView } from "../views/members.js";
import { PanesView } from "../views/panes.js";
import { RunsView } from "../views/runs.js";
import { SearchView } from "../views/search.js";
import { TasksView } from "../views/tasks.js";
import { TurnsView } from "../views/turns.js";

interface ViewEntry {
  readonly view: string;
  readonly label: string;
  readonly icon: LucideIcon;
  readonly Page: ComponentType;
  /** Typed after `g`, it opens the view. */
  readonly key: string;
  readonly isOpen?: () => boolean;
}

const hasPanes = (): boolean => me.value.role === "operator" || panes.value.length > 0;

const all: readonly ViewEntry[] = [
  { view: "search", label: "Search", icon: Search, Page: SearchView, key: "s" },
  {
    view: "attention",
    label: "Needs you",
    icon: BellDot,
    Page: AttentionView,
    key: "a",
    isOpen: () => may("attention"),
  },
  { view: "tasks", label: "Tasks", icon: SquareKanban, Page: TasksView, key: "t" },
  { view: "turns", label: "Turns", icon: FileDiff, Page: TurnsView, key: "d", isOpen: () => may("turns") },
  { view: "runs", label: "Runs", icon: Workflow, Page: RunsView, key: "r", isOpen: () => may("runs") },
  { view: "panes", label: "Panes", icon: SquareTerminal, Page: PanesView, key: "p", isOpen: hasPanes },
  { view: "members", label: "Members", icon: Users, Page: MembersView, key: "m" },
];

/** Those that the reader may open. */
export const openViews = (): ViewEntry[] => all.filter(({ isOpen }) => isOpen?.() ?? true);
