// What agentmux needs to know about one kind of agent CLI. Plain data in, plain data out: no files, no processes.
import type { Screen } from "../panes/screen.js";

export interface Provider {
  /** What the user types: `agentmux up claude`. */
  readonly name: string;
  readonly title: string;
  /** Names to look for on the PATH, in order. */
  readonly programs: readonly string[];
  /** Other programs that the launch recipe runs. */
  readonly needs?: readonly string[];
  /** The command that installs it. */
  readonly install: string;
  /** The version that the tests run. Absent if the provider was never run against the real program. */
  readonly testedVersion?: string;
  /** Its prompt hook can add a message's text to the conversation. Otherwise the wake says to call `inbox`. */
  readonly hookCarriesMail: boolean;
  /** How much mail it passes on whole from one call of `inbox`. Default: what every CLI that we know does. */
  readonly inboxPage?: PageSize;
  /** It has no hook before and after a tool, so its edits cannot be refused and it cannot be steered. */
  readonly lacksToolHooks?: boolean;
  /** It always sends status reports (OSC 7501) once ready, so none yet means not ready. */
  readonly alwaysReports: boolean;
  /** On resuming it shows its prompt before the history is loaded, and a prompt sent then goes without it. */
  readonly resumesLate?: boolean;
  /** Without the focus it takes its cursor out of its prompt, and cannot be read. So it is never told of that loss. */
  readonly needsFocus?: boolean;
  readonly keys: {
    readonly submit: string;
    /** Stops the running turn and leaves the CLI open. */
    readonly interrupt: readonly string[];
  };
  /** How long after text appears in its prompt the CLI still takes the submit key for part of a paste. */
  readonly submitPauseMs: number;
  /** Present if the CLI cannot be set up per launch, and needs files in its own folders. */
  readonly setup?: Setup;
  /** The user's JSON settings for the CLI, if the recipe's flags would replace something in them. */
  settingsFile?(env: Environment): string;
  /** Throws, with a line for the user, if their arguments or variables rule the recipe out. */
  launch(request: LaunchRequest): Launch;
  readScreen(screen: Screen): Reading;
  /** Undefined for a payload that is malformed or of no interest. */
  readHook(payload: unknown): HookEvent | undefined;
  answerHook(event: HookEvent, answer: HookAnswer): unknown;
}

export interface PageSize {
  readonly bytes: number;
  readonly lines: number;
}

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Setup {
  /** What the user should know before agreeing. */
  readonly notice: string;
  /** Whole files of ours, by absolute path. */
  files(env: Environment): Record<string, string>;
  /** Keys to merge into the user's own JSON files. */
  entries?(env: Environment): { file: string; path: string[]; value: unknown }[];
}

export interface LaunchRequest {
  /** The room's HTTP address. MCP is at `/mcp`, hooks post to `/hook`. */
  readonly url: string;
  readonly briefing: string;
  /** A private folder for this agent. Its file `hook-header` holds the `Authorization` header, for `curl -H @`. */
  readonly folder: string;
  /** The user's own arguments, passed on as they are. */
  readonly args: readonly string[];
  /** The environment that the CLI will get, with `AGENTMUX_URL` and `AGENTMUX_TICKET` in it. */
  readonly env: Readonly<Record<string, string>>;
  /** What `settingsFile` holds. */
  readonly settings?: unknown;
  readonly model?: string;
  /** The conversation to resume. */
  readonly conversation?: string;
}

export interface Launch {
  readonly args: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Written into the agent's folder before the start, by relative path. */
  readonly files?: Readonly<Record<string, string>>;
}

export const hookHeaderFile = "hook-header";

/** What the screen alone says. */
export interface Reading {
  /** `error` and `limit` describe the last turn; whether the prompt can be used is told by `prompt`. */
  readonly state: "idle" | "draft" | "picker" | "working" | "blocked" | "limit" | "error" | "exited" | "unknown";
  /** What was seen, in a few words for the operator: "an empty prompt", "a permission dialog". */
  readonly evidence: string;
  /**
   * The text in the CLI's ordinary prompt, without placeholders or suggestions, one line a row.
   * Present only if that prompt is on screen and is where keys go.
   */
  readonly prompt?: string;
  /** The CLI's own words, if any: the error, the limit with its reset time, the dialog's question. */
  readonly detail?: string;
  /** The screen shows that a status report is due, for a CLI that does not always send them. */
  readonly expectsReport?: boolean;
}

export type HookEvent = {
  readonly conversation?: string;
  /** A subagent's tool call. It counts as the agent's, but context in the answer would reach only the subagent. */
  readonly isSubagent?: boolean;
} & (
  | { readonly type: "session"; readonly isFresh: boolean }
  /** The conversation was summed up to make room. */
  | { readonly type: "compacted" }
  | { readonly type: "prompt"; readonly text: string }
  | { readonly type: "before-tool"; readonly tool: ToolUse }
  /** `hasFailed` is set where the CLI has a hook of its own for that, which the answer must name. */
  | { readonly type: "after-tool"; readonly tool: ToolUse; readonly hasFailed?: boolean }
  | { readonly type: "permission"; readonly tool: ToolUse }
  | { readonly type: "stop"; readonly answer: string }
  /** The turn ended early: the user interrupted it, or the model's API failed. */
  | { readonly type: "abort"; readonly error?: string; readonly isLimit: boolean }
  /** The conversation is over: the CLI is exiting, or the user cleared it. */
  | { readonly type: "end" }
);

export interface ToolUse {
  readonly name: string;
  /** One of agentmux's own MCP tools. */
  readonly isOurs: boolean;
  /** The command line, for a shell tool. */
  readonly command?: string;
  /** The files that an edit tool writes, as the model named them. */
  readonly paths?: readonly string[];
  /** The folder that relative paths start from. */
  readonly cwd?: string;
}

export interface HookAnswer {
  /** Text for the model: after `session`, `prompt` or `after-tool`. */
  readonly context?: string;
  /** Refuses a `before-tool`, or sends a `stop` back to work, for this reason. */
  readonly refusal?: string;
}
