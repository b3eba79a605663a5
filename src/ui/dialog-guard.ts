// Keys that were meant as text never answer an agent's dialog. Their text is kept, and goes into its prompt afterwards.
import type { Seat } from "../agents/seat.js";
import { plainText } from "../shared/text.js";
import type { Tile, Typing } from "./tile.js";
import type { Ui } from "./ui.js";

/** A person needs about this long to notice that the screen has changed under their fingers. */
const reactionMs = 600;
/** The terminal is often woken on our core, and its echo would wait for the look. */
const lookAfterEchoMs = 2;

/** A usage limit's menu counts too: some of its choices cost money. */
function showsDialog({ agent }: Seat): boolean {
  const { state, prompt } = agent?.verdict ?? {};
  return state === "blocked" || (state === "limit" && prompt === undefined);
}

export class DialogGuard {
  /** The tile with text that Enter has not ended yet, and the time of its last key. */
  private writing: Tile | undefined;
  private lastKeyAt = 0;
  private pendingLook: NodeJS.Timeout | undefined;
  private readonly kept = new WeakMap<Seat, string>();

  constructor(private readonly ui: Ui) {
    ui.team.on("changed", (seat) => this.giveBack(seat));
  }

  /** True if the tile shows no dialog, and then the key counts as typed there. */
  isClear(tile: Tile, isEnter: boolean, now: number): boolean {
    const { seat } = tile;
    if (seat?.agent) {
      const isWatched = this.isMidText(now) && this.writing === tile && !this.pendingLook;
      if (!isWatched) seat.agent.tracker.look();
      if (showsDialog(seat)) return false;
    }
    // A working agent can open a dialog at any moment, also between one queued line and the next.
    this.write(isEnter && seat?.state !== "working" ? undefined : tile, now);
    return true;
  }

  /** Says whether a key on its way to a tile may go there. */
  admits(tile: Tile, typing: Typing, now: number): boolean {
    if (this.isClear(tile, typing.type === "key" && typing.name === "Enter", now)) return true;
    const seat = tile.seat!;
    // After a pause in one's own text, the next key is still for it if the dialog is too new to have been seen.
    const isUnseen = this.writing === tile && Date.now() - (seat.need?.since ?? 0) < reactionMs;
    if (!this.isMidText(now) && !isUnseen) {
      this.write(undefined, now);
      return true;
    }
    this.write(tile, now);
    this.keep(seat, typing);
    this.ui.tell(`${seat.name} has a dialog open. Pause, then answer it. Your text is kept.`);
    return false;
  }

  /** The focused pane has closed, so the next keys may still be meant for it. */
  focusFellTo(tile: Tile): void {
    tile.seat?.agent?.tracker.look();
    this.write(tile, performance.now());
  }

  private isMidText(now: number): boolean {
    return this.writing !== undefined && now - this.lastKeyAt < reactionMs;
  }

  private write(tile: Tile | undefined, now: number): void {
    this.lastKeyAt = now;
    if (tile === this.writing) return;
    this.writing?.seat?.pane.off("output", this.onOutput);
    this.writing = tile;
    tile?.seat?.pane.on("output", this.onOutput);
  }

  /** The tracker's state lags the screen. During typing it is read after each echo, and not ahead of the next key. */
  private readonly onOutput = (): void => {
    const agent = this.writing?.seat?.agent;
    if (!agent || this.pendingLook || performance.now() - this.lastKeyAt >= reactionMs) return;
    this.pendingLook = setTimeout(() => {
      this.pendingLook = undefined;
      this.writing?.seat?.agent?.tracker.look();
    }, lookAfterEchoMs);
  };

  /** Line breaks become spaces, so that what is kept can never submit itself. */
  private keep(seat: Seat, typing: Typing): void {
    const before = this.kept.get(seat) ?? "";
    const name = typing.type === "key" ? typing.name : "";
    const added = name.endsWith("Enter") ? " " : plainText(typing.text).replace(/\s/g, " ");
    this.kept.set(seat, name === "Backspace" ? before.replace(/.$/u, "") : before + added);
  }

  private giveBack(seat: Seat): void {
    const text = this.kept.get(seat);
    if (text === undefined || seat.agent?.verdict.prompt === undefined) return;
    this.kept.delete(seat);
    const tile = this.ui.workspace.tiles.find((each) => each.seat === seat);
    if (text.trim()) tile?.input({ type: "paste", text });
  }
}
