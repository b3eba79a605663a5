// What commands that run in the CLI's own process can do.
import type { Command } from "../commands/command.js";
import type { LaunchInput, UpInput } from "../commands/rooms.js";
import { playDemo, prepareDemo } from "../demo/director.js";
import { ask, runningRooms } from "../shared/connection.js";
import { defaultRoom } from "../shared/places.js";
import type { Env, ServerOptions } from "../shared/protocol.js";
import type { RoomStatus } from "../shared/status.js";
import { attach, checkedTerminalSize, hasTerminal } from "./attach.js";
import { connectOrStart } from "./start-server.js";

export class Local {
  constructor(
    readonly commands: readonly Command[],
    private readonly namedRoom: string | undefined,
    private readonly runNext: (words: readonly string[]) => Promise<void>,
  ) {}

  get room(): string {
    return this.namedRoom ?? defaultRoom();
  }

  rooms(): Promise<RoomStatus[]> {
    return runningRooms();
  }

  async up({ detach, no_console, ...wishes }: UpInput): Promise<{ room: string; started: string[] } | undefined> {
    const terminal = detach ? undefined : checkedTerminalSize("add --detach");
    const started = await launch(
      { room: this.room, cwd: process.cwd() },
      { wishes, hasConsole: !no_console, terminal },
    );
    if (detach) return started;
    await this.attach(false);
    return undefined;
  }

  async attach(isReadOnly: boolean, room = this.room): Promise<void> {
    const { message, next } = await attach(room, isReadOnly);
    if (message) console.log(message);
    if (next) await this.runNext(next);
  }

  async demo(): Promise<{ transcript: string } | undefined> {
    const terminal = hasTerminal() ? checkedTerminalSize("") : undefined;
    const demo = prepareDemo(this.namedRoom, terminal !== undefined);
    const { options, wishes, begin } = demo;
    await launch(options, { wishes, hasConsole: true, terminal });
    if (!terminal) return { transcript: await playDemo(demo) };
    await begin();
    await this.attach(false, options.room);
    return undefined;
  }
}

async function launch(
  options: ServerOptions,
  input: Omit<LaunchInput, "env">,
): Promise<{ room: string; started: string[] }> {
  const socket = await connectOrStart(options);
  try {
    return await ask(socket, options.room, "launch", { ...input, env: process.env as Env } satisfies LaunchInput);
  } finally {
    socket.destroy();
  }
}
