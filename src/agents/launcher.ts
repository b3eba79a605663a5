// Builds the program for a pane: its ticket, its environment, and for an agent the provider's recipe.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import type { Program } from "../../panes/pty.js";
import { hookHeaderFile } from "../../providers/provider.js";
import type { Member } from "../room/types.js";
import { checkoutOf } from "../shared/places.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import type { Env } from "../shared/socket/protocol.js";
import { Agent } from "./agent.js";
import { startMsMax } from "./needs.js";
import type { AgentOccupant, Occupant } from "./occupants.js";
import type { Seat } from "./seat.js";
import type { Site } from "./site.js";

export interface PaneProgram {
  readonly program: Program;
  /** Call when the program has ended. Its ticket dies here. */
  end(): void;
}

function roomVariables(site: Site, member: Member, ticket: string): Env {
  return { AGENTMUX_ROOM: site.name, AGENTMUX_AGENT: member.name, AGENTMUX_URL: site.url, AGENTMUX_TICKET: ticket };
}

export function launchPlain(site: Site, seat: Seat, occupant: Exclude<Occupant, AgentOccupant>): PaneProgram {
  const caller = {
    seat,
    get member(): Member {
      return seat.member ?? site.operator;
    },
  };
  const { ticket, revoke } = site.tickets.issue(caller);
  const env: Env = { ...site.environment.current, ...roomVariables(site, caller.member, ticket) };
  const args = occupant.kind === "command" ? ["-c", occupant.command] : [];
  return { program: { file: env.SHELL || "/bin/sh", args, cwd: occupant.cwd, env }, end: revoke };
}

export interface AgentLaunch {
  readonly occupant: AgentOccupant;
  readonly member: Member;
  readonly env: Env;
  readonly conversation?: string | undefined;
  group(): number | undefined;
}

export function launchAgent(
  site: Site,
  seat: Seat,
  { occupant, member, conversation, group, ...from }: AgentLaunch,
): PaneProgram {
  const { provider, role, model, args, cwd } = occupant;
  const brake = {
    get chainMax(): number {
      return site.settings.brake_chain;
    },
    get wakesPerHourMax(): number {
      return site.settings.brake_wakes_per_hour;
    },
  };
  const agent = new Agent({
    member,
    provider,
    role,
    checkout: checkoutOf(cwd),
    pane: seat.pane,
    cwd,
    room: site.room,
    turns: site.turns,
    settings: site.settings,
    brake,
    conversation,
    group,
  });
  const { ticket, revoke } = site.tickets.issue({
    seat,
    agent,
    get member(): Member {
      return agent.member;
    },
  });
  const folder = join(site.folder, "agents", `${member.id}`);
  const env = {
    ...from.env,
    ...occupant.env,
    ...roomVariables(site, member, ticket),
    AGENTMUX_ORIGIN: site.environment.marks.agent,
  };
  const end = (): void => {
    clearTimeout(slowStart);
    revoke();
    agent.close();
    seat.conversation = agent.conversation;
    seat.agent = seat.startedByHand = undefined;
    rmSync(folder, { recursive: true, force: true });
  };
  const slowStart = setTimeout(() => seat.update(), startMsMax + 1);
  agent.on("changed", () => seat.update());
  seat.agent = agent;
  seat.startedAt = Date.now();
  try {
    const briefing = agent.courier.introduction();
    const settings = jsonIn(provider.settingsFile?.(env));
    const launch = provider.launch({ url: site.url, briefing, folder, args, env, settings, model, conversation });
    writePrivately(folder, { ...launch.files, [hookHeaderFile]: `Authorization: Bearer ${ticket}\n` });
    return { program: { file: occupant.program, args: launch.args, cwd, env: { ...env, ...launch.env } }, end };
  } catch (error) {
    end();
    throw new Refusal(`${member.name} cannot start: ${failureOf(error).message}`);
  }
}

function jsonIn(file: string | undefined): unknown {
  return file && existsSync(file) ? parseJsonc(readFileSync(file, "utf8")) : undefined;
}

function writePrivately(folder: string, files: Readonly<Record<string, string>>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, name), text, { mode: 0o600 });
  }
}
