import { expect } from "vitest";
import { until } from "../support/until.js";
import { isAlive } from "../support/world.js";

/** Bad input gets one line on stderr, with nothing in it that a terminal acts on, and nothing on stdout. */
export async function expectRefusal(world, args, code, wanted, options = {}) {
  const result = await world.attempt(args, options);
  const label = `agentmux ${args.join(" ").slice(0, 100)}: ${result.stderr}`;
  expect({ code: result.code, stdout: result.stdout }, label).toEqual({ code, stdout: "" });
  expect(result.stderr, label).toMatch(/^agentmux: (?!Internal error)\P{Cc}+\n$/u);
  expect(result.stderr, label).toMatch(wanted);
}

const standInScript = `#!/bin/sh
[ "$1" = --version ] && echo 1.2.3 && exit
{ pwd; printf 'arg=%s\\n' "$@"; env; echo "PARENT=$PPID"; } > "$HOME/$AGENTMUX_AGENT.tmp"
mv "$HOME/$AGENTMUX_AGENT.tmp" "$HOME/$AGENTMUX_AGENT.env"
while printf '> ' && read -r line; do
  echo thinking
  case "$line" in
    *agentmux\\]*) agentmux inbox >> "$HOME/$AGENTMUX_AGENT.mail" ;;
    quit) exit 7 ;;
  esac
  echo ready
done
`;

const standInSettings = `
[providers.standin]
command = "standin"
model_args = ["--model", "{model}"]
env = { BRIEFING = "{briefing}" }
idle = '^>$'
prompt = '^> (.*)$'
working = '^thinking\\n$(?![^])'
submit_pause_ms = 0
`;

/**
 * Adds the provider `standin`, a shell script with a prompt. It leaves its folder, arguments and variables in
 * `home/NAME.env`, and what it reads when woken in `home/NAME.mail`.
 */
export function addStandIn(world, settings = "") {
  world.write("bin/standin", standInScript, 0o755);
  world.settings(settings + standInSettings);
}

export const launchOf = (world, name) => until(() => world.read(`home/${name}.env`));

export const paneNamed = async (world, name) => (await world.json("status")).panes.find((pane) => pane.name === name);

/** Kills the room's server, and resolves to its last status once it is gone. */
export async function crash(world) {
  const status = await world.json("status");
  process.kill(status.pid, "SIGKILL");
  await until(() => !isAlive(status.pid));
  return status;
}
