import { curlHook, proxyExemption, serverName } from "../connection.js";
import { installedHookScript } from "../installed-hook.js";
import { fieldsOf } from "../payload.js";
import type { Launch, LaunchRequest } from "../provider.js";
import { hasOption, modelArgs, withConversation } from "../user-args.js";
import { geminiFolder } from "./extension.js";
import { answerHook } from "./hooks.js";

const policy = `[[rule]]\nmcpName = "${serverName}"\ntoolName = "*"\ndecision = "allow"\npriority = 500\n`;

/** The history loads some 0.3 s after the session hook, with no signal of its own, and keys are lost meanwhile. */
const historyLoadSeconds = 2;

export function launch(request: LaunchRequest): Launch {
  const { folder, env, briefing } = request;
  const hook = installedHookScript("gemini", folder, hookScript(request));
  const briefingAnswer = answerHook({ type: "prompt", text: "" }, { context: briefing });
  return {
    args: [
      ...[`${folder}/policy.toml`, ...userPolicies(request)].map((path) => `--policy=${path}`),
      ...modelArgs(request),
      ...withConversation(request, { naming: ["--resume", "-r", "--session-id", "--session-file"], switches: [] }),
    ],
    env: { ...hook.env, GEMINI_CLI: "", ...proxyExemption(env) },
    files: { ...hook.files, "policy.toml": policy, "briefing.json": JSON.stringify(briefingAnswer) },
  };
}

/** Any `--policy` replaces both the setting `policyPaths` and its default, so the user's rules are named again. */
function userPolicies({ args, env, settings }: LaunchRequest): string[] {
  if (hasOption(args, ["--policy"])) return [];
  const paths = [fieldsOf(settings).policyPaths].flat().filter((path) => typeof path === "string");
  if (paths.length === 0) return [`${geminiFolder(env)}/policies`];
  // It fills in variables in its settings, and not in its flags.
  return paths.map((path) =>
    path.replace(/\$(?:(\w+)|\{(\w+)\})/g, (whole, bare, braced) => env[bare ?? braced] ?? whole),
  );
}

/** The briefing joins each conversation's first prompt: what a session hook adds is lost after `/clear`. */
function hookScript(request: LaunchRequest): string {
  return [
    // Its shell tool sets this, so a gemini that the model starts does not speak for the pane.
    '[ -z "$GEMINI_CLI" ] || exit 0',
    ...(request.conversation ? [`[ "$1" != SessionStart ] || sleep ${historyLoadSeconds}`] : []),
    `[ "$1" = brief ] || { ${curlHook(request)}; exit; }`,
    `cd "\${0%/*}" && mkdir "briefed-$GEMINI_SESSION_ID" 2>/dev/null && cat briefing.json || true`,
  ].join("\n");
}
