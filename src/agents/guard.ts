// Stands before one agent's tools: an edit needs the stick, and the snapshot that opens its turn.
import { relative } from "node:path";
import { hookSecondsMax } from "../../providers/connection.js";
import type { HookAnswer, HookEvent, ToolUse } from "../../providers/provider.js";
import type { ClaimOutcome } from "../room/stick/claims.js";
import type { Member } from "../room/types.js";
import { within } from "../shared/flow/within.js";
import { Refusal } from "../shared/refusal.js";
import { oneLine } from "../shared/text.js";
import type { Site } from "./site.js";
import { pathsWrittenBy } from "./writes/paths.js";

export interface GuardOptions extends Pick<Site, "room" | "settings" | "turns"> {
  readonly member: Member;
  readonly checkout: string;
  /** Where relative paths start if the hook does not say. */
  readonly cwd: string;
}

/** A CLI lets the edit through if its hook runs out of time, so the refusal has to come well before. */
const snapshotWaitMsMax = (hookSecondsMax * 1000) / 2;

export class Guard {
  /** A pre-tool hook cannot speak without refusing, so a warning follows the tool's result. */
  private warning: string | undefined;
  private openedTurn: number | undefined;

  constructor(private readonly options: GuardOptions) {}

  async hook(event: HookEvent): Promise<HookAnswer> {
    if (event.type !== "before-tool" && event.type !== "after-tool") return {};
    const { turns, member } = this.options;
    if (event.tool.isOurs) return {};
    if (event.type === "before-tool") {
      const refusal = await this.refusalOf(event.tool, Date.now() + snapshotWaitMsMax).catch((error) =>
        this.refusalAfter(error),
      );
      if (!refusal) turns.toolCall(member.id, "began");
      return { refusal };
    }
    turns.toolCall(member.id, "ended");
    const context = this.warning;
    this.warning = undefined;
    return { context };
  }

  /** What the operator saves while a call waits for their permission is not that call's work. */
  sawDialog(edge: "asked" | "typed" | "went-on"): void {
    this.options.turns.toolCall(this.options.member.id, edge);
  }

  private async refusalOf(tool: ToolUse, deadline: number): Promise<string | undefined> {
    if (!tool.command && !tool.paths) return undefined;
    const { room, turns, settings, member, checkout, cwd } = this.options;
    const refuses = settings.enforce === "refuse";
    const paths = settings.enforce === "off" ? [] : await pathsWrittenBy(tool, cwd, checkout);
    const outcome = await room.claim({ member: member.id, paths, queues: refuses });
    if (!outcome.mayWrite) {
      if (refuses) return this.refusal(outcome);
      this.warning = `${outcome.holder} holds the stick, and you wrote ${this.shown(outcome.path)} out of turn. Call stick_take before you edit again.`;
      return undefined;
    }
    const { turn } = outcome;
    if (turn === null || turn === this.openedTurn) return undefined;
    // A holder's command waits even if it is no plain writer: it may write all the same.
    const isOpened = turns.opened(turn).then(() => true);
    if (!(await within(deadline - Date.now(), isOpened))) {
      return refuses
        ? "agentmux is still saving the checkout as your turn found it. Nothing ran. Try again."
        : undefined;
    }
    this.openedTurn = turn;
    // The stick may have been taken away during the wait.
    return this.refusalOf(tool, deadline);
  }

  /** A hook that fails lets the edit through, with no stick and no snapshot. */
  private refusalAfter(error: unknown): string | undefined {
    if (!(error instanceof Refusal)) throw error;
    if (this.options.settings.enforce !== "refuse") return undefined;
    return `agentmux cannot give you the stick now, so nothing ran. End your turn and tell the operator: ${error.message}`;
  }

  private refusal({ holder, path, isElsewhere }: ClaimOutcome & { mayWrite: false }): string {
    if (isElsewhere) {
      return `${holder} holds the stick of the checkout that ${oneLine(path)} is in, so this was refused. Write in your own checkout, or ask ${holder} with say.`;
    }
    return `${holder} holds the stick, so your change to ${this.shown(path)} was refused. You are now queued. Do not write another way. End your turn: you are woken when the stick is yours.`;
  }

  private shown(path: string): string {
    return oneLine(relative(this.options.checkout, path)) || "the checkout";
  }
}
