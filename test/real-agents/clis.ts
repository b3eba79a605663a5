// Sets a pinned agent CLI up in a scratch home, with a mock as its model. The tests and the wake benchmark share it.
import { mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as anthropic from "../mock-models/anthropic.js";
import * as gemini from "../mock-models/gemini.js";
import * as grok from "../mock-models/grok.js";
import type { MockOptions } from "../mock-models/mock.js";
import * as openai from "../mock-models/openai.js";
import * as opencode from "../mock-models/opencode.js";
import * as qwen from "../mock-models/qwen.js";

const here = fileURLToPath(new URL(".", import.meta.url));
const mocks = { claude: anthropic, codex: openai, gemini, opencode, grok, qwen };

export type CliName = keyof typeof mocks;

/** A user's machine. `env` is all that its programs get, and the CLI's variables are added to it. */
export interface Machine {
  readonly home: string;
  readonly repo: string;
  /** A folder on the PATH. */
  readonly bin: string;
  readonly env: Record<string, string>;
  /** Runs agentmux there. */
  run(...args: string[]): Promise<unknown>;
}

/** After this, `agentmux up NAME` starts the real CLI at its prompt. Close the mock that it returns. */
export async function installCli(machine: Machine, name: CliName, options: MockOptions) {
  const { home, repo, bin, env } = machine;
  const mock = await mocks[name].startMock(options);
  symlinkSync(realpathSync(join(here, "node_modules/.bin", name)), join(bin, name));
  Object.assign(env, mocks[name].prepareHome(home, { url: mock.url, project: repo }));
  if (name === "gemini") await machine.run("install", "gemini");
  if (name === "qwen") {
    mkdirSync(join(home, ".config/agentmux"), { recursive: true });
    writeFileSync(join(home, ".config/agentmux/config.toml"), readFileSync(join(here, "custom-provider.toml")));
  }
  return mock;
}
