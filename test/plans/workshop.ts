// A project with one failing test, and fake agents whose every step the test takes by hand.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { installFakeClaude } from "../support/fake-program.js";
import { matches, until } from "../support/until.js";
import { Project } from "../worktrees/project.js";

export const sum = (operator) => `export const sum = (a, b) => a ${operator} b;\n`;

export class Workshop extends Project {
  constructor() {
    super();
    this.commit(this.repo, {
      "sum.mjs": sum("*"),
      "sum.test.mjs": `import assert from "node:assert";
import test from "node:test";
import { sum } from "./sum.mjs";
test("adds two numbers", () => assert.equal(sum(2, 3), 5));
`,
    });
  }

  /** A plan of the user's own. */
  plan(name, toml) {
    this.write(`home/.config/agentmux/plans/${name}.toml`, toml);
  }

  /** `agentmux run` with no terminal, left running. */
  launch(...args) {
    const child = spawn(join(this.bin, "agentmux"), ["run", ...args], { cwd: this.repo, env: this.env });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
    let code: number | undefined;
    child.on("close", (exitCode) => (code = exitCode ?? -1));
    onTestFinished(() => void child.kill("SIGKILL"));
    const said = () => `the run, which said:\n${output}`;
    return {
      child,
      prints: (wanted) =>
        until(
          () => matches(output, wanted),
          () => `${wanted} from ${said()}`,
        ),
      ended: () =>
        until(
          () => code !== undefined && { code, output },
          () => `the end of ${said()}`,
        ),
    };
  }

  shown(id = 1) {
    return this.json("runs", "show", `${id}`);
  }

  async outcomes(id = 1) {
    return (await this.shown(id)).steps.map(({ name, outcome }) => `${name} ${outcome}`);
  }
}

/** Returns a way to get each agent as it starts. */
export function installAgents(world: Workshop) {
  const launched = installFakeClaude(world);
  return async (name, before = async (_fake) => {}) => {
    const fake = await launched(name);
    const { client, call } = await world.mcp(fake.env);
    const tools = (await client.listTools()).tools.map((tool) => tool.name);
    const unread: string[] = [];
    fake.model = (context) => void unread.push(context);
    await before(fake);
    fake.show();
    fake.start();
    return {
      ...{ fake, call, tools },
      /** What its next wake brings. Its turn stays open. */
      woken: () =>
        until(
          () => unread.shift(),
          async () => `a wake of ${name}:\n${await world.run("runs", "show")}`,
        ),
      async write(files) {
        const { sticks } = await world.json("status");
        const { checkout } = sticks.find(({ holder }) => holder === name);
        // No hook holds this edit back until its turn has a snapshot, so it waits as an agent with no hooks does.
        await call("stick_take", {});
        world.save(checkout, files);
      },
      async report(summary, failed = false) {
        const { text, isError } = await call("report", { summary, failed });
        if (isError) throw new Error(text);
        await fake.finish();
      },
    };
  };
}
