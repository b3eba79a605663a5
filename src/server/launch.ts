// The server's half of `up`: start what was asked for and is not running yet.
import { once } from "node:events";
import { clamp, sizeMax } from "../../panes/geometry.js";
import { installChanges } from "../agents/installer.js";
import { type Occupant, programIn, programOf } from "../agents/occupants.js";
import type { Seat } from "../agents/seat.js";
import type { Team } from "../agents/team.js";
import type { LaunchInput } from "../commands/rooms.js";
import { terminalSizeMin } from "../shared/limits.js";
import { freeName } from "../shared/names.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { welcomeOverlay } from "../ui/overlays/welcome.js";
import type { Ui } from "../ui/ui.js";
import type { Server } from "./server.js";

/** Programs ask for the terminal's colours as they start, so they wait until it has told us, or this long. */
const greetingMsMax = 400;

export async function launch(server: Server, input: LaunchInput, cwd: string): Promise<string[]> {
  const { team, ui } = server;
  const { wishes, env, hasConsole, terminal } = input;
  const isNew = ui.workspace.isEmpty;
  team.site.config.refresh();
  const namesPanes = Boolean(wishes.agents?.length || wishes.cmd?.length);
  const layout = input.layout !== undefined || (isNew && !namesPanes) ? server.layouts.teamFor(input) : undefined;
  const wanted = layout ? [] : team.plan(wishes, cwd, { taken: [], path: env.PATH ?? "" });
  if (!isNew) {
    if (layout) return server.layouts.open(layout, input, cwd);
    const missing = missingAmong(wanted, team);
    // A command that has ended has done its job, and `up` is also how one comes back to read its output.
    const isNamed = (seat: Seat): boolean =>
      wanted.some((occupant) => occupant.kind === "agent" && isRunning(occupant, seat));
    const exited = team.seats.filter((seat) => seat.pane.exitCode !== undefined && isNamed(seat));
    if (missing.length + exited.length === 0) return [];
    team.site.environment.follow(env);
    const added = missing.length > 0 ? await server.layouts.start(missing) : [];
    await Promise.all(exited.map((seat) => team.respawn(seat, false)));
    return [...added, ...exited].map(({ name }) => name);
  }

  if (terminal) {
    const fitted = (side: "cols" | "rows"): number => clamp(terminal[side], terminalSizeMin[side], sizeMax[side]);
    ui.workspace.resize({ cols: fitted("cols"), rows: fitted("rows") });
  }
  const greeted = terminal && once(ui, "greeted", { signal: AbortSignal.timeout(greetingMsMax) }).catch(() => {});
  if (layout) return server.layouts.open(layout, input, cwd, greeted);
  const showConsole = (): void => void (hasConsole && ui.workspace.focus(ui.console));
  const seats = await server.layouts.start(wanted.length > 0 ? wanted : [team.shell()], {
    placed: showConsole,
    ready: greeted,
  });
  if (wanted.length === 0 && terminal) welcome(server, seats[0]!, cwd);
  return seats.map(({ name }) => name);
}

/** Running `up` again with the same words attaches, and starts nothing twice. */
function missingAmong(wanted: readonly Occupant[], team: Team): Occupant[] {
  const missing = wanted.filter((occupant) => !team.seats.some((seat) => isRunning(occupant, seat)));
  const taken = team.names;
  return missing.map((occupant) => {
    // The user did not choose a command's name, so `npm test` may join `npm start`.
    const name = occupant.kind === "command" ? freeName(programIn(occupant.command), taken) : occupant.name;
    taken.push(name);
    return { ...occupant, name };
  });
}

function isRunning(wanted: Occupant, { occupant }: Seat): boolean {
  if (wanted.kind === "command" && occupant.kind === "command" && wanted.command === occupant.command) return true;
  return (
    wanted.name === occupant.name &&
    wanted.kind === "agent" &&
    occupant.kind === "agent" &&
    wanted.provider === occupant.provider
  );
}

function welcome(server: Server, shell: Seat, cwd: string): void {
  const { team, ui } = server;
  const { providers, environment } = team.site;
  const found = providers.filter((provider) => programOf(provider, environment.current.PATH ?? ""));
  const start = async (agents: string[]): Promise<void> => {
    if (agents.length === 0) throw new Refusal("Pick an agent with Space, or press Esc for a shell.");
    // The question about an install is asked at the terminal, by `up`.
    const needsInstall = found.some(
      (provider) => agents.includes(provider.name) && installChanges(provider, process.env).length > 0,
    );
    if (needsInstall && ui.latestViewer) {
      ui.detach(ui.latestViewer, { next: ["up", "-r", team.site.name, ...agents] });
      return ui.overlays.close();
    }
    await ui.opener.open(team.plan({ agents }, cwd));
    ui.overlays.close();
    await team.remove(shell);
    focusConsole(ui);
  };
  ui.workspace.focus(ui.workspace.tileFor(shell.name));
  ui.overlays.open(
    welcomeOverlay(ui, {
      found,
      missing: providers.filter((provider) => !found.includes(provider) && provider.testedVersion),
      start: (chosen) =>
        void start(chosen.map(({ name }) => name)).catch((error) => ui.tell(failureOf(error).message, true)),
      demo() {
        if (ui.latestViewer) ui.detach(ui.latestViewer, { next: ["demo"] });
        void server.stop();
      },
    }),
  );
}

function focusConsole({ workspace }: Ui): void {
  const console = workspace.window.tiles.find(({ seat }) => !seat);
  if (console) workspace.focus(console);
}
