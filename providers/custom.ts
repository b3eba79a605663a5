// A provider made from the user's settings, for a CLI that agentmux has no code for.
import { answerClaudeStyleHook, answerWhenBriefed, readClaudeStyleHook } from "./claude-style-hooks.js";
import { curlHook, proxyExemption } from "./connection.js";
import { type CustomRules, customScreenReader } from "./custom-screen.js";
import type { Launch, LaunchRequest, Provider } from "./provider.js";
import { claudeStyleTools } from "./tool-use.js";

export type { CustomRules };

/** A `[providers.NAME]` table. docs/providers.md describes each key. */
export interface CustomDefinition extends CustomRules {
  readonly command: string;
  readonly title?: string;
  readonly install?: string;
  readonly args?: readonly string[];
  readonly model_args?: readonly string[];
  readonly resume_args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly files?: Readonly<Record<string, string>>;
  readonly submit?: string;
  readonly submit_pause_ms?: number;
  readonly interrupt?: readonly string[];
  /** Present if the recipe sets up hooks in Claude Code's format. */
  readonly hooks?: {
    readonly carry_mail?: boolean;
    readonly shell_tools?: readonly string[];
    readonly edit_tools?: readonly string[];
  };
}

/** Longer than the paste guard of any CLI that we know. */
const defaultSubmitPauseMs = 200;

/** Throws a `SyntaxError` if a rule is not a regular expression. */
export function customProvider(name: string, definition: CustomDefinition): Provider {
  const { command, hooks } = definition;
  const tools = {
    ...claudeStyleTools,
    shells: hooks?.shell_tools ?? claudeStyleTools.shells,
    editors: hooks?.edit_tools ?? claudeStyleTools.editors,
  };
  const recipe = JSON.stringify([definition.args, definition.env, definition.files]);
  const isBriefedAtLaunch = recipe.includes("{briefing}");
  return {
    name,
    title: definition.title ?? name,
    programs: [command],
    needs: recipe.includes("{hook_command}") ? ["curl"] : [],
    install: definition.install ?? `put ${command} on your PATH`,
    hookCarriesMail: hooks?.carry_mail ?? false,
    lacksToolHooks: !hooks,
    alwaysReports: false,
    keys: { submit: definition.submit ?? "\r", interrupt: definition.interrupt ?? ["\x1b"] },
    submitPauseMs: definition.submit_pause_ms ?? defaultSubmitPauseMs,
    launch: (request) => launch(definition, request),
    readScreen: customScreenReader(definition),
    readHook(payload) {
      const event = readClaudeStyleHook(payload, tools);
      // Some CLIs send an empty prompt after each tool call.
      return event?.type === "prompt" && event.text === "" ? undefined : event;
    },
    answerHook: isBriefedAtLaunch ? answerWhenBriefed : answerClaudeStyleHook,
  };
}

function launch(definition: CustomDefinition, request: LaunchRequest): Launch {
  const { url, folder, briefing, model = "", conversation = "" } = request;
  const known = { url, mcp_url: `${url}/mcp`, hook_url: `${url}/hook`, hook_command: curlHook(request) };
  const values = new Map(Object.entries({ ...known, folder, briefing, model, conversation }));
  const fill = (text: string, values: ReadonlyMap<string, string>, encode = (value: string) => value): string =>
    text.replace(/(?<!\$)\{(\w+)\}/g, (whole, key: string) => (values.has(key) ? encode(values.get(key)!) : whole));
  // Other users can read a command line, so the ticket goes only into variables and private files.
  const withTicket = new Map(values).set("ticket", request.env.AGENTMUX_TICKET ?? "");
  const inQuotes = (value: string): string => JSON.stringify(value).slice(1, -1);
  const args = [
    ...(definition.args ?? []),
    ...((model && definition.model_args) || []),
    ...((conversation && definition.resume_args) || []),
  ];
  const env = Object.entries(definition.env ?? {}).map(([name, text]) => [name, fill(text, withTicket)]);
  const files = Object.entries(definition.files ?? {}).map(([name, text]) => [
    name,
    fill(text, withTicket, /\.(json|toml)$/.test(name) ? inQuotes : undefined),
  ]);
  return {
    args: [...args.map((arg) => fill(arg, values)), ...request.args],
    env: { ...proxyExemption(request.env), ...Object.fromEntries(env) },
    files: Object.fromEntries(files),
  };
}
