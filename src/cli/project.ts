// What `up` settles before it asks the room for anything: trust in the project's file, and installs.
import { occupantsFor, type Wishes } from "../agents/occupants.js";
import { settingsProblem } from "../commands/bindings.js";
import { commands } from "../commands/table.js";
import { Config } from "../settings/config.js";
import { teamOf } from "../settings/team.js";
import { offerTrust } from "../settings/trust.js";
import { checkoutOf } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { askRoom } from "../shared/socket/connection.js";
import type { RoomStatus } from "../shared/socket/status.js";
import { askAtTerminal } from "./ask.js";
import { hasTerminal } from "./attach.js";
import { offerInstalls } from "./installs.js";

/** Refuses what a new server would refuse, before there is a server or a folder to clear away. */
function checkWishes(wishes: Wishes, { current: { settings, providers } }: Config): void {
  occupantsFor(wishes, { cwd: process.cwd(), path: process.env.PATH ?? "", providers, settings, taken: [] });
}

async function offered(checkout: string): Promise<Config> {
  const config = new Config(checkout).check();
  if (config.untrusted && (await offerTrust(config.untrusted, hasTerminal() ? askAtTerminal : undefined)))
    config.refresh();
  return config;
}

/** Asks for trust if it is due and there is a terminal. A broken file stops a new room, and keeps nobody from a running one. */
async function settledConfig(room: string, isRunning: boolean, cwd: string): Promise<Config | undefined> {
  if (!isRunning) return offered(checkoutOf(cwd));
  try {
    return await offered((await askRoom<RoomStatus>(room, "status", {})).sticks[0]!.checkout);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** Takes the agents whose install was declined out of the wishes. Returns what is amiss in the settings. */
export async function prepare(
  room: string,
  isRunning: boolean,
  wishes: Wishes & { agents?: string[] | undefined },
  layout: string | undefined,
  cwd = process.cwd(),
): Promise<string | undefined> {
  const namesPanes = Boolean(wishes.agents?.length || wishes.cmd?.length);
  if (namesPanes && layout !== undefined)
    throw new Refusal("Give --layout or name panes, not both. Add more afterwards with: agentmux add", true);
  const config = await settledConfig(room, isRunning, cwd);
  if (!config) return undefined;
  const isTeamDue = !namesPanes && !config.untrusted && (!isRunning || layout !== undefined);
  const team = isTeamDue ? teamOf(config.current, config.checkout, layout) : undefined;
  if (hasTerminal() && team) await offerInstalls(team.agents, config);
  if (hasTerminal() && wishes.agents) wishes.agents = await offerInstalls(wishes.agents, config);
  if (!isRunning && namesPanes) checkWishes(wishes, config);
  return settingsProblem(config, commands);
}
