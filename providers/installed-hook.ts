// For CLIs that take hooks only from their own folders. What is installed there is one fixed line. It runs a script
// that a launch names, so it does nothing when the user runs the CLI alone, or from another provider's pane.
import type { Launch } from "./provider.js";

const scriptFile = "hook.sh";
const variableOf = (provider: string): string => `AGENTMUX_${provider.toUpperCase()}_HOOK`;

export function installedHookCommand(provider: string, argument = ""): string {
  const script = `"$${variableOf(provider)}"`;
  return `[ -z "$AGENTMUX_URL" ] || [ -z ${script} ] || sh ${script} ${argument}`.trimEnd();
}

export function installedHookScript(provider: string, folder: string, script: string): Required<Omit<Launch, "args">> {
  return { env: { [variableOf(provider)]: `${folder}/${scriptFile}` }, files: { [scriptFile]: `${script}\n` } };
}
