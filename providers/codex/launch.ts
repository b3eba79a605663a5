import { curlHook, proxyExemption, serverName } from "../connection.js";
import type { Launch, LaunchRequest } from "../provider.js";
import { modelArgs } from "../user-args.js";
import { hookSettings } from "./hook-settings.js";

/** The briefing goes through the session hook: `developer_instructions` would replace the user's own. */
export function launch(request: LaunchRequest): Launch {
  const server = `mcp_servers.${serverName}`;
  const settings = [
    `${server}.url=${JSON.stringify(`${request.url}/mcp`)}`,
    `${server}.bearer_token_env_var="AGENTMUX_TICKET"`,
    `${server}.default_tools_approval_mode="approve"`,
    // Without this the model is not shown our tools until it searches for them.
    `${server}.omit_tools_from=["deferred","code_mode"]`,
    // By default it drops the middle of a long message. This is twice what the longest one takes.
    `${server}.tools.inbox.output_token_limit=40000`,
    ...hookSettings(curlHook(request)),
  ];
  const { subcommand, rest } = splitSubcommand(request);
  return {
    args: [
      ...subcommand,
      // The shared background server would run our hooks with another pane's environment.
      ...(rest.includes("--no-daemon") ? [] : ["--no-daemon"]),
      ...settings.flatMap((setting) => ["-c", setting]),
      ...modelArgs(request),
      ...rest,
    ],
    env: proxyExemption(request.env),
  };
}

/** Settings must follow `resume` or `fork`. The pane's own conversation replaces the one that the user named. */
function splitSubcommand({ args, conversation }: LaunchRequest): Record<"subcommand" | "rest", readonly string[]> {
  const at = args.findIndex((arg) => arg === "resume" || arg === "fork");
  if (at < 0) return { subcommand: conversation ? ["resume", conversation] : [], rest: args };
  if (!conversation) return { subcommand: [args[at]!], rest: args.toSpliced(at, 1) };
  const namesOne = args[at + 1]?.startsWith("-") === false;
  const rest = args.toSpliced(at, namesOne ? 2 : 1).filter((arg) => arg !== "--last" && arg !== "--all");
  return { subcommand: ["resume", conversation], rest };
}
