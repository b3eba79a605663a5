import { curlHook, proxyExemption, serverName } from "../connection.js";
import { installedHookScript } from "../installed-hook.js";
import type { Launch, LaunchRequest } from "../provider.js";
import { hasOption, modelArgs, withConversation } from "../user-args.js";
import { geminiFolder } from "./extension.js";

const policy = `[[rule]]\nmcpName = "${serverName}"\ntoolName = "*"\ndecision = "allow"\npriority = 500\n`;

/** The briefing goes through the session hook. */
export function launch(request: LaunchRequest): Launch {
  const { folder, env, args } = request;
  // Its shell tool sets GEMINI_CLI, so a gemini that the model starts does not speak for the pane.
  const hook = installedHookScript("gemini", folder, `[ -n "$GEMINI_CLI" ] || ${curlHook(request)}`);
  // Any `--policy` replaces the user's folder of rules, so that has to be named too.
  const userPolicies = hasOption(args, ["--policy"]) ? [] : [`${geminiFolder(env)}/policies`];
  return {
    args: [
      ...[`${folder}/policy.toml`, ...userPolicies].map((path) => `--policy=${path}`),
      ...modelArgs(request),
      ...withConversation(request, { naming: ["--resume", "-r", "--session-id", "--session-file"], switches: [] }),
    ],
    env: { ...hook.env, GEMINI_CLI: "", ...proxyExemption(env) },
    files: { ...hook.files, "policy.toml": policy },
  };
}
