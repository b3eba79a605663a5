// How a CLI reaches the room: the names it uses, and the command that posts a hook.
import { quote } from "shlex";
import { type Environment, hookHeaderFile, type LaunchRequest } from "./provider.js";

export const serverName = "agentmux";

/** A CLI goes on without our answer after this long. It leaves room for the first snapshot of a large checkout. */
export const hookSecondsMax = 30;

/** Posts stdin to the room and prints the answer. It never fails: a CLI would show that after every tool call. */
export function curlHook({ url, folder }: Pick<LaunchRequest, "url" | "folder">): string {
  // `-q` must come first to keep the user's `.curlrc` out.
  const options = `-q -sf --noproxy '*' -m ${hookSecondsMax - 1} -H 'Content-Type: application/json'`;
  const header = quote(`@${folder}/${hookHeaderFile}`);
  return `curl ${options} -H ${header} --data-binary @- ${quote(`${url}/hook`)} || true`;
}

/** Keeps the CLI's own calls to the room, and so its ticket, away from the user's proxy. */
export function proxyExemption(env: Environment): Record<string, string> {
  if (!Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name) && env[name])) return {};
  const exempt = (hosts: string | undefined): string =>
    hosts === "*" ? hosts : `${hosts ? `${hosts},` : ""}127.0.0.1`;
  return { NO_PROXY: exempt(env.NO_PROXY || env.no_proxy), no_proxy: exempt(env.no_proxy || env.NO_PROXY) };
}
