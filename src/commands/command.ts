// A command is defined once. The CLI verb, the MCP tool, the console's /command, key bindings and help all follow.
import type * as z from "zod";
import type { Caller } from "../agents/site.js";
import type { Team } from "../agents/team.js";
import type { Local } from "../cli/local.js";
import type { Upload } from "../room/conversation/attachments.js";
import type { Room } from "../room/rules.js";
import type { Server } from "../server/server.js";
import type { Config } from "../settings/config.js";
import type { Ask } from "../shared/question.js";
import type { Ui } from "../ui/ui.js";
import type { Viewer } from "../ui/viewer.js";
import { idempotencyKey } from "./fields.js";

export interface ServerContext {
  readonly caller: Caller;
  readonly room: Room;
  readonly team: Team;
  readonly ui: Ui;
  readonly server: Server;
  readonly config: Config;
  readonly commands: readonly Command[];
  /** Where relative paths start. */
  readonly cwd: string;
  /** The folder that the caller has before them: the focused pane's for a key or the prompt, and otherwise `cwd`. */
  readonly place: string;
  /** Aborts when the caller goes away. */
  readonly signal: AbortSignal;
  /** The terminal that the command came from, or else the one used last. */
  readonly viewer: Viewer | undefined;
  /** Puts a question to the person who typed the command. Undefined for a script or a model. */
  readonly ask: Ask | undefined;
  /** Sends items ahead of the result, and resolves when the caller is ready for more. Only a shell takes them. */
  readonly stream?: ((items: readonly unknown[]) => Promise<void>) | undefined;
  /** Files that came with the request, from a caller who has no path on this machine. */
  readonly uploads?: readonly Upload[] | undefined;
  /** The address that a request to the API was sent to. */
  readonly origin?: string;
  /** It came from the console or a key, so it may answer with a view. */
  readonly isFromScreen?: boolean | undefined;
}

/** What a command gets, by where it runs. */
interface Contexts {
  /** In the CLI's own process, with no server needed. */
  local: Local;
  server: ServerContext;
  /** On the server, for an attached terminal. */
  client: ServerContext & { readonly viewer: Viewer };
  /** On the server while the room runs, and otherwise in the CLI's own process. */
  either: Pick<ServerContext, "config" | "commands" | "cwd" | "ask">;
  anywhere: { readonly commands: readonly Command[]; readonly caller?: Caller };
}

type Venue = keyof Contexts;

interface Definition<Where extends Venue, Input extends z.ZodObject, Result> {
  /** One or two words. */
  readonly name: string;
  readonly summary: string;
  /** The fields that are given by position, as in `<pane> [text...]`. The others are flags. */
  readonly positional?: string;
  /** Its text may hold lone quotes, backslashes and words that look like flags. */
  readonly isFreeText?: boolean;
  /** Its text need not be quoted: a quote within a word, as in an apostrophe or in JSON, makes all its quotes text. */
  readonly isProse?: boolean;
  readonly input: Input;
  readonly runs: Where;
  readonly callers: "anyone" | "operator";
  /** Makes it an MCP tool with these fields. Agents reach other commands and fields through `command`. */
  readonly tool?: readonly (keyof Input["shape"] & string)[];
  /** Only these callers have it among their tools. */
  isToolFor?(caller: Caller): boolean;
  /** Fields that agents must give and the operator need not. */
  readonly operatorDefaults?: Partial<z.input<Input>>;
  /** It takes `--idempotency-key`, and what it does through its context's `room` then takes effect once. */
  readonly isRepeatable?: boolean;
  /** Called by the CLI on the user's behalf, and left out of help. */
  readonly isInternal?: boolean;
  run(context: Contexts[Where], input: z.output<Input>): Result | Promise<Result>;
  /** The result for a person. Without it, success is silent. `--json` and MCP give the result itself. */
  show?(result: Result): string;
  /** One line for an item that it streams. The items then stand for the result. */
  showItem?(item: unknown): string;
  /** Colours what `show` gave, for a terminal. */
  coloured?(text: string): string;
  /** The result for a model, where JSON would serve it badly. */
  tell?(result: Result): string;
  /** For a result that is worth printing and yet no success. */
  exitCode?(result: Result): number;
}

export type Command = Omit<Definition<Venue, z.ZodObject, unknown>, "run"> & {
  /** Its heading in help, which the table gives it. */
  readonly group?: string;
  /** Its lines in examples.ts. */
  readonly examples?: readonly string[] | undefined;
  run(context: never, input: never): unknown;
};

export const forAnyone = { runs: "server", callers: "anyone" } as const;
/** Over the network, src/network/rights.ts opens some of these to other roles. */
export const forOperator = { runs: "server", callers: "operator" } as const;
export const atTerminal = { runs: "client", callers: "operator" } as const;
export const inShell = { runs: "local", callers: "anyone" } as const;
export const inOperatorsShell = { runs: "local", callers: "operator" } as const;

export function defineCommand<Where extends Venue, Input extends z.ZodObject, Result>(
  definition: Definition<Where, Input, Result>,
): Command {
  const { input, isRepeatable } = definition;
  return { ...definition, input: isRepeatable ? input.extend({ idempotency_key: idempotencyKey }) : input } as Command;
}
