// What commands that run in the CLI's own process can do.
import { readFile } from "node:fs/promises";
import { providerNamed } from "../agents/occupants.js";
import type { JudgedMarker } from "../agents/replay.js";
import type { Command } from "../commands/command.js";
import type { Restarted, RestartInput } from "../commands/restart.js";
import type { JoinInput, LaunchInput, UpInput } from "../commands/rooms.js";
import { playDemo, playRun, prepareDemo } from "../demo/director.js";
import { savedFolder, unendedRooms } from "../recovery/saved-room.js";
import { packageFolder } from "../shared/build.js";
import { defaultRoom } from "../shared/places.js";
import type { Ask } from "../shared/question.js";
import { Refusal } from "../shared/refusal.js";
import { ask, askRoom, connectToRoom, runningRooms } from "../shared/socket/connection.js";
import { type Env, handedVariable, type ServerOptions } from "../shared/socket/protocol.js";
import type { Launched, RoomStatus } from "../shared/socket/status.js";
import { oneLine, quoted } from "../shared/text.js";
import { askAtTerminal } from "./ask.js";
import { attach, checkedTerminalSize, hasTerminal } from "./attach.js";
import { roomAfterRestart } from "./come-back.js";
import { type Check, examine } from "./doctor.js";
import { execAgent } from "./exec.js";
import { prepare } from "./project.js";
import * as setup from "./setup.js";
import { connectOrStart } from "./start-server.js";

export class Local {
  readonly setup = setup;
  readonly unendedRooms = unendedRooms;
  readonly plans = () => import("./run.js");
  /** Loads SQLite, which other commands start without. */
  readonly data = () => import("../data/index.js");

  constructor(
    readonly commands: readonly Command[],
    private readonly namedRoom: string | undefined,
    private readonly runNext: (words: readonly string[]) => Promise<void>,
    readonly wantsJson = false,
  ) {}

  get ask(): Ask | undefined {
    return hasTerminal() ? askAtTerminal : undefined;
  }

  get room(): string {
    return this.namedRoom ?? defaultRoom();
  }

  rooms(): Promise<RoomStatus[]> {
    return runningRooms();
  }

  isRunning(): Promise<boolean> {
    return isRoomRunning(this.room);
  }

  async up({ detach, no_console, layout, fresh, ...wishes }: UpInput): Promise<Launched | undefined> {
    const terminal = detach ? undefined : checkedTerminalSize("add --detach");
    const namesPanes = Boolean(wishes.agents?.length || wishes.cmd?.length || layout);
    const cwd = (namesPanes ? undefined : savedFolder(this.room, !terminal)) ?? process.cwd();
    const problem = await prepare(this.room, await this.isRunning(), wishes, layout, cwd);
    const started = await launch(
      { room: this.room, cwd },
      { wishes, layout, hasConsole: !no_console, terminal, fresh, handed: takeHanded() },
    );
    if (detach && problem) console.error(`agentmux: ${oneLine(problem, 1000)}`);
    if (detach) return started;
    await this.attach(false);
    return undefined;
  }

  async join({ invite, name, ...input }: JoinInput): Promise<Launched | undefined> {
    // Before the invite is spent.
    if (!input.detach) checkedTerminalSize("add --detach");
    const { redeem } = await import("../machines/redeem.js");
    await redeem({ invite, name, room: this.room, isRunning: await this.isRunning() });
    return this.up(input);
  }

  /** Starts the room if need be, with no pane of its own. */
  launch(input: Pick<LaunchInput, "run" | "onlyRestores" | "terminal">): Promise<Launched> {
    return launch({ room: this.room, cwd: process.cwd() }, { ...input, wishes: {}, hasConsole: false });
  }

  async attach(isReadOnly: boolean, room = this.room): Promise<void> {
    const { message, next } = await attach(room, isReadOnly);
    if (message) console.log(message);
    if (next) await this.runNext(next);
  }

  /** The server does the work, so that it goes on if this runs in one of the room's own panes. */
  async restart(input: RestartInput, asker: Ask | undefined): Promise<Restarted> {
    const own = { package: packageFolder(), node: process.execPath };
    const ended = await askRoom<Restarted>(this.room, "restart", { ...own, ...input }, asker);
    const { panes } = await roomAfterRestart(ended.room, ended.pid);
    const unstarted = panes.filter(({ state, exitCode }) => state === "exited" && exitCode === null);
    return { ...ended, waiting: unstarted.map(({ name, evidence }) => `${name} ${evidence}`) };
  }

  doctor(): Promise<Check[]> {
    return examine(this.room);
  }

  exec(agent: string, args: readonly string[]): Promise<number> {
    return execAgent(this.room, agent, args);
  }

  /** This and `detect` load the MCP SDK and the emulator, which other commands start without. */
  async bridge(name: string | undefined): Promise<void> {
    await (await import("./bridge.js")).bridge(this.room, name);
  }

  async detect(providerName: string, file: string): Promise<{ markers: JudgedMarker[] }> {
    const provider = providerNamed(providerName, setup.knownProviders());
    const text = await readFile(file, "utf8").catch(({ code }: NodeJS.ErrnoException) => {
      throw new Refusal(`Cannot read ${quoted(file)}: ${code}. Name a recording, such as one made by record.`);
    });
    return (await import("../agents/replay.js")).replayRecording(provider, text);
  }

  async completion(shell: "bash" | "zsh" | "fish", line: string | undefined): Promise<string> {
    const { scripts, completions } = await import("./complete.js");
    return line === undefined ? scripts[shell] : completions(line, this.commands);
  }

  async man(): Promise<string> {
    const { manPage, openManPage } = await import("./man-page.js");
    if (!hasTerminal()) return manPage(this.commands);
    openManPage();
    return "";
  }

  async demo(showsPlan: boolean): Promise<{ transcript: string } | undefined> {
    const terminal = hasTerminal() ? checkedTerminalSize("") : undefined;
    const demo = prepareDemo(this.namedRoom, terminal !== undefined);
    const { options, wishes, begin } = demo;
    await launch(options, { wishes, hasConsole: true, terminal, run: showsPlan ? demo.run : undefined });
    if (!terminal) return { transcript: await (showsPlan ? playRun : playDemo)(demo) };
    if (!showsPlan) await begin();
    await this.attach(false, options.room);
    return undefined;
  }
}

/** Set only if a restarting server ran this `up`. No pane may inherit it. */
function takeHanded(): LaunchInput["handed"] {
  const handed = process.env[handedVariable];
  delete process.env[handedVariable];
  return handed ? JSON.parse(handed) : undefined;
}

async function isRoomRunning(room: string): Promise<boolean> {
  return (await connectToRoom(room))?.destroy() !== undefined;
}

async function launch(options: ServerOptions, input: Omit<LaunchInput, "env">): Promise<Launched> {
  const socket = await connectOrStart(options);
  try {
    return await ask(socket, options.room, "launch", { ...input, env: process.env as Env } satisfies LaunchInput);
  } finally {
    socket.destroy();
  }
}
