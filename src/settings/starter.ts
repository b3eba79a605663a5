// `init`: a first agentmux.toml, for the agent CLIs that this machine has.
import { writeFileSync } from "node:fs";
import { freeName } from "../shared/names.js";
import { Refusal } from "../shared/refusal.js";
import type { Config } from "./config.js";
import { keyText, valueText } from "./toml-edit.js";
import { trust } from "./trust.js";

interface Starter {
  readonly name: string;
  readonly provider: string;
}

/** Each is shown once, as a comment, under the last agent. */
const choices = `# role = "reviewer"         # also reads .agentmux/roles/reviewer.md
# model = "MODEL"           # as the CLI names it
# args = ["--verbose"]
# worktree = true           # a git worktree and a branch of its own
`;

export function starterText(agents: readonly Starter[]): string {
  const names = agents.map(({ name }) => name);
  const tables = agents.map(({ name, provider }, at) => {
    const lines = `[${keyText(["agents", name])}]\nprovider = ${valueText(provider)}\n`;
    return at === agents.length - 1 ? lines + choices : lines;
  });
  const dev = freeName("dev", names);
  return `# The team that \`agentmux up\` starts here. After an edit, agentmux shows
# this file and asks you to trust it. Other settings go above the tables.

${tables.join("\n")}
[commands]
# ${dev} = "npm run dev"

# A line is a window. "a | b" is side by side, "a / b" is stacked, and
# names alone are arranged for you.
[layouts.default]
team = "${names.join(" ")} console"
# tools = "${dev} 60% | shell"

# agentmux up --layout solo
# [layouts.solo]
# team = "${names[0]} / shell 25% | console"
`;
}

/** The operator asked for this very text, so it is trusted. */
export function writeStarter(config: Config, agents: readonly Starter[]): string {
  const file = { path: config.projectFile, text: starterText(agents) };
  config.withProject(file);
  try {
    writeFileSync(file.path, file.text, { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    throw new Refusal(`${file.path} exists already. Edit it, or move it away first.`);
  }
  trust(file);
  return file.path;
}
