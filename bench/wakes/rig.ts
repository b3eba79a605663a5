// One CLI on its mock model in one host, and what its model has been sent.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { builtInProviders } from "../../providers/index.js";
import { installCli } from "../../test/real-agents/clis.js";
import { call, newsIn } from "../../test/real-agents/real-agent.js";
import { World } from "../../test/support/world.js";
import { hosts } from "./hosts.js";

export const clis = ["claude", "codex", "gemini", "opencode", "grok"];

/** A step that makes each CLI ask for permission to create a file. */
function riskyStep(cli, file) {
  const cmd = `touch ${file} && rm -f other.txt`;
  if (cli !== "codex") return { shell: cmd };
  return {
    tool: { name: "exec_command", input: { cmd, sandbox_permissions: "require_escalated", justification: "May I?" } },
  };
}

/** Resolves to whether the condition came true in time. */
export async function within(ms, condition) {
  for (const deadline = performance.now() + ms; performance.now() < deadline; await sleep(15))
    if (condition()) return true;
  return Boolean(condition());
}

export class Rig {
  /** What was new to the model in each request, and when that came. */
  readonly requests: { text: string; at: number }[] = [];
  /** The notes that stood twice in one conversation. */
  readonly doubled = new Set();
  private readonly askedFor = new Set();
  readonly world = new World();
  readonly provider;
  host;

  static async start(cli, hostName) {
    const rig = new Rig(cli);
    const mock = await installCli(rig.world, cli, { respond: (turn) => rig.respond(turn) });
    onTestFinished(mock.close);
    rig.world.env.OPENCODE_PERMISSION = '{"bash":"ask"}';
    rig.host = await hosts[hostName](rig.world, rig.provider);
    if (!(await rig.rests(120_000)))
      throw new Error(`${cli} did not start in ${hostName}:\n${rig.host.terminal.text()}`);
    await sleep(3000);
    return rig;
  }

  private constructor(readonly cli) {
    this.provider = builtInProviders.find(({ name }) => name === cli);
  }

  type(bytes) {
    this.host.terminal.type(bytes);
  }

  timesRead(text) {
    return this.requests.filter((request) => request.text.includes(text)).length;
  }

  hasFile(name) {
    return existsSync(join(this.world.repo, name));
  }

  /** Resolves to whether the CLI came to an empty prompt, with its model left alone for a moment. */
  rests(ms) {
    const isQuiet = () => performance.now() - (this.requests.at(-1)?.at ?? 0) > 300;
    return within(ms, () => this.host.read().prompt === "" && this.host.read().state !== "working" && isQuiet());
  }

  private respond(turn) {
    const text = newsIn(turn);
    this.requests.push({ text, at: performance.now() });
    const notes = JSON.stringify(turn.raw).match(/note \d+ ends/g) ?? [];
    for (const [index, note] of notes.entries()) if (notes.indexOf(note) < index) this.doubled.add(note);
    if (/new messages?: call inbox/.test(text) && !text.includes("</message>")) return call("inbox");
    const file = [...text.matchAll(/please make (\w+)/g)]
      .map(([, name]) => name)
      .find((name) => !this.askedFor.has(name));
    this.askedFor.add(file);
    return file ? riskyStep(this.cli, file) : { text: "Done." };
  }
}
