// What goes over a room's socket: JSON, one value a line. A connection carries one command, or one attachment.
import type { Socket } from "node:net";
import { requestBytesMax } from "../limits.js";
import type { Question } from "../question.js";
import type { Failure } from "../refusal.js";

/** Rises when one side could misread the other. */
export const protocolVersion = 1;
/** These stay the same in every protocol, so that any client can see, move or end any room. */
export const timelessCommands = ["status", "restart", "down"];
/** Carries the agents' own variables from a restarting server to its successor's `up`. */
export const handedVariable = "AGENTMUX_HANDED";

export type Env = Readonly<Record<string, string>>;

export interface TerminalOffer {
  readonly cols: number;
  readonly rows: number;
  /** The terminal's device, for the server to read and write itself. Without it, the client relays the bytes. */
  readonly device?: string;
  readonly env: Env;
  readonly isReadOnly: boolean;
}

export type Opening = { readonly protocol: number; readonly version?: string; readonly ticket?: string } & (
  | { readonly command: string; readonly input: unknown; readonly cwd: string; readonly canAnswer?: boolean }
  | { readonly attach: TerminalOffer }
);

/** Bytes are in base64. */
type FromClient =
  | { readonly resize: { cols: number; rows: number } }
  | { readonly input: string }
  | { readonly detach: true }
  | { readonly answer: boolean };

export interface Parting {
  /** Printed once the terminal is the user's again. */
  readonly message?: string;
  /** The arguments of an agentmux command that the client runs next, to move to another room. */
  readonly next?: readonly string[];
  /** The server with this process id is restarting, and the client attaches to its successor. */
  readonly restarting?: number;
}

export type FromServer =
  | { readonly result: unknown; readonly version?: string }
  | { readonly failure: Failure; readonly version?: string }
  | { readonly question: Question }
  | { readonly items: readonly unknown[] }
  | { readonly attached: { readonly isRelayed: boolean } }
  | { readonly output: string }
  | { readonly parting: Parting };

/** What a server prints, once, to the `up` that started it. */
export type StartReport = { readonly isServing: boolean } | { readonly failure: Failure };

export function send(socket: Socket, message: Opening | FromClient | FromServer): boolean {
  return socket.write(`${JSON.stringify(message)}\n`);
}

/** Ends the connection on a line that is no JSON, or longer than `charsMax`. */
export function receive<Message>(socket: Socket, got: (message: Message) => void, charsMax = requestBytesMax): void {
  let partial = "";
  socket.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop()!;
    if (partial.length > charsMax) return void socket.destroy();
    for (const line of lines) {
      let message: Message;
      try {
        message = JSON.parse(line);
      } catch {
        return void socket.destroy();
      }
      got(message);
    }
  });
}

/** What `up` tells the server that it starts. */
export interface ServerOptions {
  readonly room: string;
  readonly cwd: string;
  /** The package that `up` belongs to, where a restart looks for the next version. */
  readonly installed?: string;
  /** The scripted provider is on offer, and `cwd` and the room's history are deleted at the end. */
  readonly isDemo?: boolean;
}
