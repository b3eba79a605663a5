// Agents that the user starts with `exec` in a pane's shell. Each is a member until its CLI ends.
import type { Program } from "../../panes/pty.js";
import { Refusal } from "../shared/refusal.js";
import type { Env } from "../shared/socket/protocol.js";
import { belowLastWords } from "./epitaph.js";
import { launchAgent, type PaneProgram } from "./launcher.js";
import type { AgentOccupant } from "./occupants.js";
import type { Seat } from "./seat.js";
import type { Team } from "./team.js";

export class ByHand {
  private readonly exitCodes = new WeakMap<Seat, number>();

  constructor(private readonly team: Team) {}

  /** Call `end` when the program has ended. */
  async start(seat: Seat, occupant: AgentOccupant, env: Env): Promise<{ program: Program; end(): void }> {
    if (seat.agent) throw new Refusal(`${seat.name} runs an agent already. Open a shell pane with split.`);
    const { team, exitCodes } = this;
    const { room } = team.site;
    const group = seat.pane.foregroundGroup();
    const member = (await team.join(occupant))!;
    let launched: PaneProgram;
    try {
      launched = launchAgent(team.site, seat, { occupant, member, env, group: () => group });
    } catch (error) {
      await room.leave(member.id);
      throw error;
    }
    exitCodes.delete(seat);
    [seat.startedByHand, seat.fallen] = [occupant, undefined];
    seat.update();
    const end = (): void => {
      const { name } = seat;
      launched.end();
      const [code, { conversation }] = [exitCodes.get(seat), seat];
      // It is the agent's, and the pane is the shell's again.
      seat.conversation = undefined;
      if (team.isClosing) return;
      if (code) void room.exit({ member: member.id, code });
      void room.leave(member.id);
      if (code && conversation)
        seat.fallen = { occupant: { ...occupant, name, env: { ...env, ...occupant.env } }, conversation, code };
      seat.update();
    };
    return { program: launched.program, end };
  }

  /** The CLI is the child of `exec`, so only `exec` sees how it ends. */
  failed(seat: Seat, code: number): void {
    if (!seat.startedByHand) return;
    this.exitCodes.set(seat, code);
    if (code <= 128) return;
    // Killed by a signal, it has left the mouse and its key modes on, which would be garbage to the shell.
    seat.pane.resetModes();
    seat.pane.print(belowLastWords(seat.pane));
  }
}
